package conformance_test

import (
	"strings"
	"testing"

	"github.com/drover-browser/drover"
)

func TestDeltaOfAScriptReachesBeyondTheBudget(t *testing.T) {
	t.Parallel()
	b := open(t, strings.Repeat(`<p><button>Filler</button>`, 300)+`<button id=last>Before</button>`)
	b.lacks(b.snap(), "Before")
	_, err := b.Eval(drover.WithSettings(b.ctx, drover.Settings{Observing: true}), `last.textContent = 'After'`)
	b.ok(err)
	o, err := b.ObserveDelta(b.ctx)
	b.ok(err)
	b.has(o.Delta, `button "After"`)
	b.lacks(o.Delta, "page:")
}
