package engine

import _ "embed"

//go:embed dist/files.js
var filesScript string

// SetFiles gives an expression that makes files, in JSON, inside the page and puts them in a file input.
func SetFiles(element string, files []byte) string {
	return scoped(filesScript) + ".setFiles(" + element + "," + string(files) + ")"
}
