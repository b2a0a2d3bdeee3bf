package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func TestObservationCountsEvictedErrors(t *testing.T) {
	t.Parallel()
	testbed.Needs(t, "logs")
	b := open(t, `<script>const fail = n => { for (let i = 0; i < n; i++) console.error('e' + i); return n }</script>`)
	for _, round := range []struct {
		thrown        string
		held, dropped int
	}{{"520", 500, 20}, {"3", 3, 0}, {"501", 500, 1}} {
		b.is("fail("+round.thrown+")", round.thrown)
		o, err := b.Observe(b.ctx)
		b.ok(err)
		if *o.Errors != round.held || o.LogsDropped != round.dropped {
			t.Errorf("of %s errors, %d were held and %d dropped", round.thrown, *o.Errors, o.LogsDropped)
		}
	}
	b.fails(b.Context().ExpectNoErrors(b.ctx, 0), drover.ExpectMismatch, "found 500, besides earlier ones")
}
