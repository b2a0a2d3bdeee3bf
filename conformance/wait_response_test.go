package conformance_test

import (
	"regexp"
	"testing"

	"github.com/drover-browser/drover"
)

func TestLastRequestPassesOverEarlierResponses(t *testing.T) {
	needs(t, "network")
	t.Parallel()
	b := blank(t)
	c := b.Context()
	if id := c.LastRequest(); id != 0 {
		t.Fatalf("got %d before any request", id)
	}
	b.serveEcho()
	b.goTo(b.site.Add("/", `<script>let sent = 0</script><button onclick="fetch('/echo?n=' + ++sent)">Send</button>`))
	b.ok(b.Find("button").Click(b.ctx))
	first := b.request("/echo")

	later := drover.RequestFilter{Match: regexp.MustCompile("/echo"), After: c.LastRequest()}
	if later.After < first.ID {
		t.Fatalf("got %d after request %d", later.After, first.ID)
	}
	_, err := c.WaitResponse(b.brief, later)
	b.fails(err, drover.Timeout)
	b.ok(b.Find("button").Click(b.ctx))
	second, err := c.WaitResponse(b.ctx, later)
	b.ok(err)
	b.has(string(second.Response.Body), "?n=2")
}
