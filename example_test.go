package drover_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/drover-browser/drover"
)

// show opens a page of HTML in a new browser. done ends both.
func show(ctx context.Context, html string) (page *drover.Page, done func()) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html>"+html)
	}))
	browser, err := drover.Launch(ctx, drover.LaunchOptions{})
	check(err)
	page, err = browser.NewPage(ctx)
	check(err)
	_, err = page.Go(ctx, server.URL)
	check(err)
	return page, func() {
		check(browser.Close(ctx))
		server.Close()
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func Example() {
	ctx := context.Background()
	browser, err := drover.Launch(ctx, drover.LaunchOptions{})
	check(err)
	defer func() { check(browser.Close(ctx)) }()
	page, err := browser.NewPage(ctx)
	check(err)

	_, err = page.Go(ctx, `data:text/html,<label>Name <input id=who></label>
		<button onclick="said.value = 'Hello, ' + who.value">Greet</button><output id=said></output>`)
	check(err)
	check(page.Label("Name").Fill(ctx, "Ada"))
	check(page.Role("button", "Greet").Click(ctx))
	check(page.Role("status", "").ExpectText(ctx, drover.Containing("Ada")))

	greeting, err := page.Role("status", "").InnerText(ctx)
	check(err)
	fmt.Println(greeting)
	// Output: Hello, Ada
}

func ExampleError() {
	ctx := context.Background()
	page, done := show(ctx, `<ul><li>Milk <button>Remove</button><li>Eggs <button>Remove</button></ul>`)
	defer done()

	err := page.Role("button", "Remove").Click(drover.WithSettings(ctx, drover.Settings{Timeout: time.Second}))
	if e, ok := errors.AsType[*drover.Error](err); ok {
		fmt.Println(e.Code)
	}
	fmt.Println(page.Role("listitem", "").Has("Eggs").Role("button", "Remove").Click(ctx))
	// Output:
	// AMBIGUOUS
	// <nil>
}

func ExampleLocator_Selector() {
	ctx := context.Background()
	page, done := show(ctx, `<ul><li>Milk <button>Remove</button><li>Eggs <button>Remove</button></ul>`)
	defer done()

	best, err := page.Find("button").Nth(1).Selector(ctx)
	check(err)
	fmt.Println(best.Target)
	fmt.Println(best.Go())
	// Output:
	// role=listitem >> has=Eggs >> role=button[name=Remove]
	// p.Role("listitem", "").Has("Eggs").Role("button", "Remove")
}

func ExampleContext_Emulate() {
	ctx := context.Background()
	page, done := show(ctx, `<meta name=viewport content="width=device-width">`)
	defer done()

	check(page.Context().Emulate(ctx, drover.Emulation{Device: "Pixel 8", Locale: "de-DE"}))
	_, err := page.Reload(ctx)
	check(err)
	seen, err := page.Eval(ctx, `[innerWidth, (1234.5).toLocaleString()]`)
	check(err)
	fmt.Println(string(seen))
	// Output: [412,"1.234,5"]
}

func ExampleClock() {
	ctx := context.Background()
	page, done := show(ctx, `<p>Signed in</p><script>
		setTimeout(() => document.querySelector('p').textContent = 'Signed out at ' + new Date().toISOString(), 15 * 60e3)</script>`)
	defer done()

	clock := page.Context().Clock()
	check(clock.Set(ctx, time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC)))
	_, err := page.Reload(ctx) // so that the page's timer is on this clock
	check(err)
	check(clock.Advance(ctx, time.Hour))

	text, err := page.Find("p").InnerText(ctx)
	check(err)
	fmt.Println(text)
	// Output: Signed out at 2030-01-31T09:15:00.000Z
}
