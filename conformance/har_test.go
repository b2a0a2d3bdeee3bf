package conformance_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func TestPlaywrightReplaysAHAR(t *testing.T) {
	testbed.Needs(t, "network")
	b := blank(t)
	b.serveEcho()
	b.site.HandleFunc("/bytes", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "\x00\xff\xfe") })
	b.site.Add("/app.css", `p { order: 7 }`)
	b.site.Add("/app.js", `const post = body => fetch('/echo', {method: 'POST', body}).then(r => r.text())
		const loaded = (async () => [getComputedStyle(document.querySelector('p')).order, document.title, await post('one'), await post('two'),
			new Uint8Array(await (await fetch('/bytes')).arrayBuffer()).join()].join('|'))()`)
	b.site.Add("/app", `<title>Zoë</title><link rel=stylesheet href=/app.css><p></p><script src=/app.js></script>`)
	start := b.site.Base + "/slow?to=/app"
	b.goTo(start)
	want := "7|Zoë|POST ? jar<> note<> key<> type<text/plain;charset=UTF-8> body<6f6e65>|POST ? jar<> note<> key<> type<text/plain;charset=UTF-8> body<74776f>|0,255,254"
	b.is(`await loaded == `+fmt.Sprintf("%q", want), "true")
	b.request("/bytes")

	file, err := os.Create(filepath.Join(t.TempDir(), "app.har"))
	b.ok(err)
	_, err = b.Context().WriteHAR(b.ctx, file, drover.RequestFilter{Assets: true})
	b.ok(err)
	b.ok(file.Close())

	written, err := os.ReadFile(file.Name())
	b.ok(err)
	b.has(string(written), `"bodySize":3,`)

	// Whatever the file does not answer is aborted, and so never reaches the site.
	var got string
	b.ok(testbed.Playwright(b.ctx, &got, `
		const page = await browser.newPage();
		await page.routeFromHAR(args[0], { notFound: "abort" });
		await page.goto(args[1]);
		return page.evaluate("loaded");`, file.Name(), start))
	if got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
}
