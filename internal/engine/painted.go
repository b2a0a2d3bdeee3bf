package engine

import _ "embed"

//go:embed dist/painted.js
var paintedScript string

// Painted gives an expression that resolves once the browser shows the document.
func Painted() string { return scoped(paintedScript) + ".painted()" }
