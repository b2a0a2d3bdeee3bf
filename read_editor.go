package drover

import (
	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/wire"
)

// editorText reads all of a code editor's text. The document holds only the lines on screen,
// and selecting them all to copy them, as a fill does, would move the focus and the caret.
func (op *operation) editorText(editor element) (string, error) {
	f, err := op.frameOf(editor.doc)
	if err != nil {
		return "", err
	}
	answer, err := op.page.driver.Evaluate(op.ctx, f.id, driver.Script{
		Source: engine.EditorText(`$ref("editor")`), Finish: "text => text",
		Elements: map[string]string{"editor": engine.Element(editor.id)},
	})
	var text *string
	if err == nil {
		err = wire.Unmarshal(answer, &text)
	}
	if err != nil {
		return "", err
	}
	if text == nil {
		return "", Errorf(Unsupported, "it is a code editor whose whole text the page keeps out of reach").WithHint("`text` reads the lines on screen")
	}
	return *text, nil
}
