package conformance_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/drover-browser/drover"
)

func (b *bed) startTrace() (log func() string) {
	b.t.Helper()
	dir := b.t.TempDir()
	b.ok(b.Context().StartTrace(drover.TraceOptions{Dir: dir}))
	return func() string {
		written, err := os.ReadFile(filepath.Join(dir, "trace.ndjson"))
		b.ok(err)
		return string(written)
	}
}

func TestATraceIsWrittenAsItGoesAndOutlivesItsContext(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=who><button onclick="alert('hello')">Greet</button>`)
	c, log := b.Context(), b.startTrace()
	b.fails(c.StartTrace(drover.TraceOptions{Dir: t.TempDir()}), drover.StateInvalid, "still running")

	b.ok(b.Find("#who").Fill(b.ctx, "Ada"))
	b.has(log(), `"name":"fill #who"`, `"value":"Ada"`, `"screenshot":"screenshots/action-0001.png"`)
	b.fails(b.Find("#nobody").Click(b.brief), drover.NoMatch)
	b.ok(b.Find("button").Click(b.ctx))
	b.has(log(), `"code":"NO_MATCH"`)

	b.ok(c.Close(b.ctx))
	b.has(log(), `"name":"alert","text":"hello"`, `"type":"stop"`)
	trace, err := c.StopTrace(b.ctx)
	b.ok(err)
	if trace.Actions != 3 {
		t.Fatalf("traced %+v", trace)
	}
	_, err = trace.Zip("")
	b.ok(err)
	_, err = c.StopTrace(b.ctx)
	b.fails(err, drover.StateInvalid, "no trace")
}
