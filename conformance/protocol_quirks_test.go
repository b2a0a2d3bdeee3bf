package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

// What some protocols leave undone, and drover has to make up. Every browser must pass these.

func TestEachSessionKeepsTheFocus(t *testing.T) {
	t.Parallel()
	needs(t, "isolation")
	const page = `<input id=a><input id=b><script>var seen = []; for (const type of ['focus', 'blur', 'change']) a.addEventListener(type, () => seen.push(type))</script>`
	first := open(t, page)
	first.ok(first.Find("#a").Fill(first.ctx, "x"))
	second := open(t, page)
	second.ok(second.Find("#a").Fill(second.ctx, "y"))
	for _, b := range []*bed{first, second} {
		b.ok(b.Find("#b").Fill(b.ctx, "z"))
		b.is("[...seen, document.visibilityState]", `["focus","change","blur","visible"]`)
	}
}

func TestTheMouseReachesIntoAFrame(t *testing.T) {
	t.Parallel()
	b := open(t, `<script>var heard; onmessage = e => heard = e.data</script>
		<iframe src={{other}}/pad style="position:absolute;left:100px;top:50px;border:10px solid"></iframe>`,
		"/pad", `<button onclick="parent.postMessage([event.clientX, event.clientY], '*')" style="position:fixed;inset:0;width:100%;height:100%">Pad</button>`)
	b.ok(b.Find("iframe >> button").Hover(b.ctx))
	b.ok(b.Mouse().Click(b.ctx, 130, 90, ""))
	b.becomes("heard")
	b.is("heard", "[20,30]")
}

func TestScriptsWithAwaitHaveTheValueOfTheirLastStatement(t *testing.T) {
	t.Parallel()
	b := open(t, `<meta http-equiv=Content-Security-Policy content="script-src 'none'">`)
	for script, want := range map[string]string{
		"const a = await 2\nconst b = [a]\n  .map(n => n * 3)\nb": "[6]",
		"await 0; ['x;y', '}'].join('\\n') // done;":              `"x;y\n}"`,
		"let n = 0; for (const k of [1, 2]) { n += await k } n;":  "3",
		"const twice = n => n * 2; await 0; twice\n(4)":           "8",
		"if (await true) return 'early'; 'late'":                  `"early"`,
	} {
		b.is(script, want)
	}
}

func TestAllowHoldsForWorkersAndSockets(t *testing.T) {
	needs(t, "allow")
	b := confined(t, testbed.Browser)
	seen := b.witness()
	b.site.Add("/w.js", reach+`onmessage = async e => postMessage(await reach(e.data))`)
	b.goTo(b.site.Add("/", `<script>`+reach+`var inWorker = url => new Promise(done => Object.assign(new Worker('/w.js'), {onmessage: e => done(e.data)}).postMessage(url))</script>`))
	for _, address := range []string{b.site.Other + "/seen/fetch", socketAt(b.site.Other, "/seen/socket")} {
		b.is(`[await reach('`+address+`'), await inWorker('`+address+`')]`, `["failed","failed"]`)
	}
	if !testbed.Supports(t, "worker-logs") {
		b.is(`['serviceWorker' in navigator, 'SharedWorker' in self]`, "[false,false]")
	}
	if seen.String() != "" {
		t.Fatalf("the server saw %s", seen)
	}
}

func TestALinkForAnotherProgramIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	needs(t, "requests")
	b := open(t, `<a href="drover-no-such-program:x">Open</a>`)
	if err := b.Find("a").Click(b.ctx); drover.CodeOf(err) != drover.NavigationFailed {
		b.ok(err)
	}
}
