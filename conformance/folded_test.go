package conformance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/drover-browser/drover"
)

// Whether content-visibility applies depends on the display, so the browser is asked what it draws.
func TestEveryReadingLeavesOutWhatContentVisibilityHides(t *testing.T) {
	t.Parallel()
	displays := strings.Fields("block inline inline-block inline-flex contents flex list-item table inline-table table-row-group table-row table-cell table-caption")
	var page strings.Builder
	for i, display := range displays {
		fmt.Fprintf(&page, `<div><span style="display:%s;content-visibility:hidden"><button id=b%d>(%[1]s)</button></span></div>`, display, i)
	}
	b := open(t, page.String())
	text, err := b.Find("body").InnerText(b.ctx)
	b.ok(err)
	readings := map[string]string{"snapshot": b.snap(), "text": text, "Markdown": b.markdown(b.Find("body"), drover.MarkdownOptions{})}
	for i, display := range displays {
		drawn, err := b.Eval(b.ctx, fmt.Sprintf("b%d.checkVisibility()", i))
		b.ok(err)
		for kind, reading := range readings {
			if fmt.Sprint(strings.Contains(reading, "("+display+")")) != string(drawn) {
				t.Errorf("with display:%s the content is drawn: %s, but the %s is:\n%s", display, drawn, kind, reading)
			}
		}
	}
}
