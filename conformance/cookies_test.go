package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

// cookieNames lists what a request to the address would carry.
func (b *bed) cookieNames(urls ...string) (names string) {
	b.t.Helper()
	cookies, err := b.Context().Cookies(b.ctx, urls...)
	b.ok(err)
	for _, k := range cookies {
		names += k.Name + "=" + k.Value + " "
	}
	return names
}

func TestCookiesAreSetReadAndCleared(t *testing.T) {
	b := open(t, `<script>document.cookie = "theme=dark"</script>`)
	c, home := b.Context(), b.site.Add("/", "home")
	b.ok(c.SetCookies(b.ctx, drover.Cookie{Name: "sid", Value: "s1", URL: home, HTTPOnly: true}, drover.Cookie{Name: "lang", Value: "fr", URL: home}))
	b.is(`document.cookie.split("; ").sort().join()`, `"lang=fr,theme=dark"`)
	b.has(b.cookieNames(home), "lang=fr sid=s1 theme=dark")
	if testbed.Supports(t, "cookies") {
		b.lacks(b.cookieNames("http://elsewhere.test/"), "=")
	} else {
		_, err := c.Cookies(b.ctx, "http://elsewhere.test/")
		b.fails(err, drover.Unsupported, "only the cookies of the page")
	}

	b.fails(c.SetCookies(b.ctx, drover.Cookie{Name: "sid", Value: "s2", URL: home}, drover.Cookie{Name: "a", Value: "b;c", URL: home}), drover.InvalidArgument, "semicolon")
	cleared, err := c.ClearCookies(b.ctx, "lang")
	b.ok(err)
	if got := b.cookieNames(); cleared != 1 || got != "sid=s1 theme=dark " {
		t.Fatalf("cleared %d and left %s", cleared, got)
	}
}
