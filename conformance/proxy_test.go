package conformance_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func TestAProxyGetsAllButLoopback(t *testing.T) {
	t.Parallel()
	var tunnelled atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			w.Header().Set("Content-Type", "text/html")
			_, _ = io.WriteString(w, "<title>By proxy</title>")
			return
		}
		if r.Host == "secure.invalid:443" {
			tunnelled.Store(true)
		}
		w.WriteHeader(http.StatusForbidden)
	}))
	defer proxy.Close()
	b := &bed{t: t, ctx: t.Context(), site: testbed.NewSite()}
	defer b.site.Close()
	options := testbed.LaunchOptions()
	options.Args = []string{"--proxy-server=" + proxy.Listener.Addr().String()}
	browser, err := drover.Launch(b.ctx, options)
	b.ok(err)
	defer func() { b.ok(browser.Close(context.Background())) }()
	b.Page, err = browser.NewPage(b.ctx)
	b.ok(err)

	b.site.Add("/", "<title>Direct</title>")
	for address, title := range map[string]string{"http://plain.invalid/": "By proxy", b.site.Base: "Direct", b.site.Other: "Direct"} {
		visit, err := b.Go(b.ctx, address)
		b.ok(err)
		b.has(visit.Title, title)
	}
	_, err = b.Go(b.ctx, "https://secure.invalid/")
	if b.fails(err, drover.NavigationFailed); !tunnelled.Load() {
		t.Fatal("the proxy was not asked for a tunnel")
	}
}
