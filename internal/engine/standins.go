package engine

import (
	_ "embed"

	"github.com/drover-browser/drover/internal/wire"
)

// Scripts that stand in for what a protocol lacks.

//go:embed dist/statements.js
var statementsScript string

// AsScript is a function of two strings: statements as [driver.Script] allows them, and declarations for them
// to see. It returns a plain script whose value, once awaited, is theirs. It needs new Function.
func AsScript() string { return scoped(statementsScript) + ".asScript" }

// InsertText gives an expression, for a document that has the engine, that does what [driver.Text] asks.
func InsertText(text string) string {
	with, _ := wire.Marshal(map[string]string{"text": text}) // strings always encode
	return Call("insertText", with)
}
