package conformance_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/drover-browser/drover"
)

func TestEmulationHoldsForTabsAndFramesUntilReset(t *testing.T) {
	needs(t, "emulation")
	t.Parallel()
	const report = `<output></output><script>document.querySelector('output').value =
		[navigator.language, (1234.5).toLocaleString(), new Date(0).getHours(), Intl.DateTimeFormat().resolvedOptions().timeZone].join(' ')</script>`
	b := blank(t)
	c := b.Context()
	b.site.HandleFunc("/language", func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(r.Header.Get("Accept-Language"))) })
	b.site.Add("/frame", report)
	b.ok(c.Emulate(b.ctx, drover.Emulation{Locale: "de-DE", Timezone: "Asia/Tokyo"}))
	b.ok(c.Emulate(b.ctx, drover.Emulation{Position: &drover.Position{Latitude: 52.5, Longitude: 13.4}, Permissions: []string{"notifications"}}))
	b.fails(c.Emulate(b.ctx, drover.Emulation{Locale: "fr", Timezone: "Mars/Olympus"}), drover.InvalidArgument, "Mars/Olympus")
	b.fails(c.Emulate(b.ctx, drover.Emulation{Locale: "fr", Permissions: []string{"telepathy"}}), drover.InvalidArgument, "telepathy")
	var err error
	b.Page, err = c.NewPage(b.ctx)
	b.ok(err)
	_, err = b.Go(b.ctx, b.site.Add("/", report+`<iframe src="{{other}}/frame"></iframe>`))
	b.ok(err)
	for _, where := range []string{"output", "iframe >> output"} {
		b.ok(b.Find(where).ExpectText(b.ctx, drover.Exactly("de-DE 1.234,5 9 Asia/Tokyo")))
	}
	b.is(`(await (await fetch('/language')).text()).slice(0, 5)`, `"de-DE"`)
	b.is(`await new Promise((ok, no) => navigator.geolocation.getCurrentPosition(p => ok(p.coords.latitude), no))`, "52.5")
	b.is(`(await navigator.permissions.query({name: 'notifications'})).state`, `"granted"`)

	const reached = `await fetch('/language').then(() => true, () => false)`
	b.ok(c.Emulate(b.ctx, drover.Emulation{Offline: new(true)}))
	b.is(reached+" || navigator.onLine", "false")
	b.ok(c.ResetEmulation(b.ctx))
	_, err = b.Reload(b.ctx)
	b.ok(err)
	b.is(reached, "true")
	b.is(`/de-DE|1.234,5|Tokyo/.test(document.querySelector('output').value) || (await navigator.permissions.query({name: 'notifications'})).state == 'granted'`, "false")
}

func TestADeviceCanStillBeClicked(t *testing.T) {
	needs(t, "media-emulation")
	t.Parallel()
	const button = `<button style="position:absolute;left:70%;top:600px" onclick="this.textContent='Done'">Go</button>`
	b := blank(t)
	b.ok(b.Context().Emulate(b.ctx, drover.Emulation{Device: "iphone-15", ColorScheme: "dark", ReducedMotion: "reduce"}))
	// Without the tag a phone lays the page out wide, and shrinks it.
	for head, width := range map[string]string{`<meta name=viewport content="width=device-width">`: "393", "": "980"} {
		_, err := b.Go(b.ctx, b.site.Add("/"+width, head+button))
		b.ok(err)
		b.is(`[document.documentElement.clientWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent)]`, "["+width+",3,true,true]")
		b.ok(b.Role("button", "Go").Click(b.ctx))
		b.is(`document.querySelector('button').textContent`, `"Done"`)
	}
	b.is(`matchMedia('(prefers-color-scheme: dark) and (prefers-reduced-motion: reduce) and (pointer: coarse)').matches`, "true")
	b.ok(b.SetViewport(b.ctx, drover.Viewport{Width: 500, Height: 500}))
	b.is("devicePixelRatio", "3")
}

func TestEmulationChangesOnlyWhatItNames(t *testing.T) {
	needs(t, "media-emulation")
	t.Parallel()
	b := blank(t)
	c := b.Context()
	b.site.HandleFunc("/hints", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, r.Header.Get("Sec-CH-UA-Mobile"))
	})
	const told = `[matchMedia('(hover: hover)').matches, navigator.userAgentData.mobile, navigator.userAgentData.platform == 'Android', await (await fetch('/hints')).text()]`
	const desktop = `[true,false,false,"?0"]`
	page := b.site.Add("/", "Hello")
	after := func(err error, script, want string) {
		t.Helper()
		b.ok(err)
		_, err = b.Go(b.ctx, page)
		b.ok(err)
		b.is(script, want)
	}
	after(c.Emulate(b.ctx, drover.Emulation{Viewport: drover.Viewport{Width: 900, Height: 700}, Locale: "de-DE"}), told, desktop)
	after(c.Emulate(b.ctx, drover.Emulation{Device: "Pixel 8"}), told, `[false,true,true,"?1"]`)
	after(c.Emulate(b.ctx, drover.Emulation{Device: "iPad"}), `navigator.platform`, `"iPad"`)
	b.ok(c.ResetEmulation(b.ctx))
	var err error
	b.Page, err = c.NewPage(b.ctx)
	after(err, told, desktop)
}

func TestTheClockStopsAdvancesAndResumes(t *testing.T) {
	needs(t, "init-scripts")
	t.Parallel()
	b := blank(t)
	clock, start := b.Context().Clock(), time.Date(2030, 1, 31, 9, 0, 0, 0, time.UTC)
	b.fails(clock.Advance(b.ctx, time.Second), drover.StateInvalid, "clock set")
	b.ok(clock.Set(b.ctx, start))
	b.site.Add("/frame", `<button onclick="this.textContent = new Date().toISOString()">now</button>`)
	_, err := b.Go(b.ctx, b.site.Add("/", `<iframe src="{{other}}/frame"></iframe><button onclick="setTimeout(() => log.push('late'), 100)">Later</button><script>
		const log = [], began = Date.now(), sleep = ms => new Promise(ok => setTimeout(ok, ms)), note = what => log.push(what + (Date.now() - began));
		setTimeout(note, 0, 'zero');
		clearTimeout(setTimeout(note, 10, 'cancelled'));
		const every = setInterval(note, 400, 'every');
		sleep(500).then(() => sleep(400)).then(() => note('chained'));
	</script>`))
	b.ok(err)
	b.ok(b.Role("button", "Later").Click(drover.WithSettings(b.ctx, drover.Settings{Observing: true})))
	b.is(`[new Date().toISOString(), new Date(5).getTime(), new Date() instanceof Date, log]`, `["2030-01-31T09:00:00.000Z",5,true,["zero0"]]`)
	b.ok(clock.Advance(b.ctx, time.Second))
	b.is(`log.join()`, `"zero0,late,every400,every800,chained900"`)
	b.ok(b.Find("iframe >> button").Click(b.ctx))
	b.ok(b.Find("iframe >> button").ExpectText(b.ctx, drover.Exactly("2030-01-31T09:00:01.000Z")))
	_, err = b.Reload(b.ctx)
	b.ok(err)
	b.is(`new Date().toISOString()`, `"2030-01-31T09:00:01.000Z"`)
	b.ok(clock.Resume(b.ctx))
	b.becomes(`log.some(entry => entry.startsWith('every')) && new Date().getUTCFullYear() == 2030`)
}

func TestVitalsSeeAShiftAndASlowInput(t *testing.T) {
	needs(t, "vitals")
	t.Parallel()
	b := open(t, `<div id=gap></div><h1>Tide table</h1><button onclick="for (const end = Date.now() + 150; Date.now() < end;);">Slow</button>`)
	before, err := b.Vitals(b.ctx)
	for err == nil && before.LCP == nil {
		before, err = b.Vitals(b.ctx)
	}
	b.ok(err)
	if *before.CLS != 0 || before.INP != nil || *before.TTFB > *before.FCP {
		t.Fatalf("got %+v", before)
	}
	b.is(`gap.style.height = '400px'; await new Promise(ok => requestAnimationFrame(() => setTimeout(ok))); 0`, "0")
	b.ok(b.Role("button", "Slow").Click(b.ctx))
	after := before
	for deadline := time.Now().Add(20 * time.Second); err == nil && after.INP == nil && time.Now().Before(deadline); {
		after, err = b.Vitals(b.ctx)
	}
	b.ok(err)
	if *after.CLS <= 0 || after.INP == nil || *after.INP < 140 {
		t.Fatalf("got a shift of %v and %+v", *after.CLS, after)
	}
}

func TestHeadersAndCredentialsReachNoThirdParty(t *testing.T) {
	needs(t, "emulation", "mocks")
	t.Parallel()
	b := blank(t)
	b.site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		w.Header().Set("Access-Control-Allow-Origin", "*")
		_, _ = w.Write([]byte(r.Header.Get("X-Team") + "|" + user + password))
	})
	b.site.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, b.site.Other+"/echo", http.StatusFound)
	})
	echoes := func(address, want string) {
		t.Helper()
		b.is(`await (await fetch("`+address+`")).text()`, `"`+want+`"`)
	}
	b.fails(b.Context().Emulate(b.ctx, drover.Emulation{Headers: map[string]string{"X-Team": "a\r\nb: c"}}), drover.InvalidArgument, "X-Team")
	b.ok(b.Context().Emulate(b.ctx, drover.Emulation{Headers: map[string]string{"X-Team": "blue"}, Credentials: "ada:pw"}))
	b.site.Add("/", "home")
	_, err := b.Go(b.ctx, b.site.Base)
	b.ok(err)
	echoes("/echo", "blue|adapw")
	echoes(b.site.Other+"/echo", "|")
	echoes("/away", "|")
	_, err = b.Go(b.ctx, b.site.Other)
	b.ok(err)
	echoes("/echo", "blue|")
	b.ok(b.Context().ResetEmulation(b.ctx))
	echoes(b.site.Base+"/echo", "|")
}
