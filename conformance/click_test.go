package conformance_test

import (
	"context"
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

// clicks records the id of all that the page sees clicked.
const clicks = `<script>var hits = []; addEventListener('click', e => hits.push(e.target.id), true)</script>`

func TestClickReachesTheElement(t *testing.T) {
	t.Parallel()
	for name, page := range map[string]string{
		"under a fixed bar": `<div style="position:fixed;top:0;left:0;right:0;height:70%;background:#ccc"></div>
			<div style="height:900px"></div><button id=it>It</button><div style="height:900px"></div>`,
		"deep in scrolling panes": `<style>html,div{scroll-behavior:smooth}</style><div style="height:2000px"></div>
			<div style="width:200px;overflow:auto"><div style="margin-left:900px;width:150px;height:80px;overflow:auto"><p style="height:700px"></p><button id=it>It</button></div></div>`,
		"wrapped over two lines":   `<p style="width:22ch;font:16px/3 monospace">Terms apply, <a id=it href="#a">see all of it</a> or <a id=other href="#b">go away</a></p>`,
		"turned and shrunk":        `<div style="margin:150px;width:90px;transform:rotate(70deg) scale(.4)"><button id=other>A</button><button id=it>B</button></div>`,
		"around a nested control":  `<div id=it style="width:300px;padding:30px 0;text-align:center"><button id=other style="width:200px">Delete</button></div>`,
		"half covered":             `<button id=it style="width:200px">It</button><div id=other style="position:absolute;left:0;top:0;width:170px;height:60px"></div>`,
		"under a see-through mark": `<button id=it>It</button><div style="position:fixed;inset:0;pointer-events:none">DRAFT</div>`,
		"pushed away by hovering": `<style>button,p{display:block;margin:0;height:50px;width:90px}</style><div style="height:90px"></div><p id=tip style="display:none"></p>
			<button id=other>No</button><button id=it onmouseover="tip.style.display='block'">Yes</button>`,
		"swapped when hovered":      `<p style="margin:90px"><button id=it onmouseover="this.outerHTML='<button id=it>Real</button>'">Stub</button>`,
		"sliding in":                `<style>@keyframes in{from{translate:700px}}</style><p style="animation:in .6s linear"><button id=other>A</button><button id=it>B</button>`,
		"pulsing for ever":          `<style>@keyframes beat{to{transform:scale(1.1)}}</style><button id=it style="margin:50px;animation:beat .4s infinite alternate">It</button>`,
		"enabled late":              `<button id=it disabled>It</button><script>setTimeout(() => it.disabled = false, 400)</script>`,
		"revealed by hovering":      `<style>p button{opacity:0;transition:opacity .1s} p:hover button{opacity:1}</style><p style="margin:90px">Row <button id=it>It</button>`,
		"larger than the screen":    `<div id=it style="width:4000px;height:4000px;margin:1000px"></div>`,
		"in a right-to-left page":   `<body dir=rtl><div style="width:4000px;text-align:left"><button id=it>It</button></div>`,
		"in a drawing":              `<svg width=200 height=200><circle id=other cx=100 cy=100 r=90 /><rect id=it x=20 y=90 width=30 height=20 fill="red" /></svg>`,
		"outside a clipping parent": `<div style="height:0;overflow:hidden"><button id=it style="position:fixed;top:40px">It</button></div>`,
		"in a popover":              `<div id=p popover=manual><button id=it>It</button></div><script>p.showPopover()</script>`,
		"skipped until near":        `<div style="height:3000px"></div><section style="content-visibility:auto;contain-intrinsic-size:20px"><p style="height:400px"></p><button id=it>It</button></section>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t, clicks+page)
			b.ok(b.Find("#it").Click(b.ctx))
			b.is("hits", `["it"]`)
		})
	}
}

func TestClickIsRefused(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ page, reason string }{
		"covered":               {`<button id=it>It</button><div role=dialog aria-label=Offer style="position:fixed;inset:0"></div>`, "covered"},
		"behind a modal":        {`<button id=it>It</button><dialog id=d>Wait</dialog><script>d.showModal()</script>`, "covered"},
		"under its own veil":    {`<style>div::after{content:"";position:absolute;inset:0}</style><div style="position:relative"><button id=it>It</button></div>`, "covered"},
		"covered when hovered":  {`<p style="margin:90px"><button id=it onmouseover="ad.hidden=false">It</button><div id=ad hidden style="position:fixed;inset:0"></div>`, "covered"},
		"disabled":              {`<button disabled><b id=it>It</b></button>`, "disabled"},
		"in a dead fieldset":    {`<fieldset disabled><button id=it>It</button></fieldset>`, "disabled"},
		"disabled by ARIA":      {`<div aria-disabled=true><a href="#x" id=it>It</a></div>`, "disabled"},
		"disabled when hovered": {`<p style="margin:90px"><button id=it onmouseover="this.ariaDisabled=true">It</button>`, "disabled"},
		"deaf to the pointer":   {`<button id=it style="pointer-events:none">It</button>`, "disabled"},
		"inert":                 {`<div inert><button id=it>It</button></div>`, "disabled"},
		"not displayed":         {`<button id=it hidden>It</button>`, "hidden"},
		"folded away":           {`<div style="max-height:0;overflow:hidden"><button id=it>It</button></div>`, "hidden"},
		"on another slide":      {`<div style="width:200px;overflow:hidden"><p style="margin-left:300px"><button id=it>It</button></div>`, "hidden"},
		"in a closed drawer":    {`<nav style="position:fixed;left:100%"><button id=it>It</button></nav>`, "hidden"},
		"far off the page":      {`<button id=it style="position:absolute;left:-9999px">It</button>`, "hidden"},
		"transparent":           {`<div style="opacity:0"><button id=it>It</button></div>`, "hidden"},
		"racing by":             {`<style>@keyframes by{to{translate:1000px}}</style><button id=it style="animation:by .45s linear infinite">It</button>`, "moving"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t, clicks+c.page)
			b.warmUp()
			if c.reason == "moving" && testbed.Backend() == "webkit" {
				// WebKit does not always show a script where such an animation has got to. The press may then be tried:
				// it must hit, and the result must tell if the release did not.
				ctx, outcome := drover.Record(b.brief)
				if b.Find("#it").Click(ctx) == nil && outcome.Note == "" {
					b.is("hits", `["it"]`)
				}
				return
			}
			// Stopping a first press takes an attempt of its own, so the reason is that of a second call.
			b.fails(b.Find("#it").Click(b.brief), drover.NotActionable)
			if e := b.fails(b.Find("#it").Click(b.brief), drover.NotActionable); e.Detail["reason"] != c.reason {
				t.Fatalf("got %v, want the reason %s", e, c.reason)
			}
			b.is("hits", `[]`)
		})
	}
}

func TestCoverIsNamedWithARef(t *testing.T) {
	t.Parallel()
	b := open(t, `<button id=buy>Buy</button><button style="position:fixed;inset:0;width:100%" onclick="this.remove()"><b>Allow cookies</b></button>`)
	b.warmUp()
	e := b.fails(b.Find("#buy").Click(b.brief), drover.NotActionable, `button "Buy" is covered by button "Allow cookies"`)
	b.ok(b.Find(e.Detail["cover"].(drover.Match).Ref).Click(b.ctx))
	b.ok(b.Find("#buy").Click(b.ctx))
}

func TestALandedPressIsNeverRepeated(t *testing.T) {
	t.Parallel()
	b := open(t, `<p id=box><button id=it>Pay</button></p><script>var presses = 0
		box.onmousedown = () => { presses++; box.innerHTML = '<button id=it style="margin-top:200px">Pay</button>' }</script>`)
	outcome := b.recording(func(ctx context.Context) error { return b.Find("#it").Click(ctx) })
	b.is("presses", "1")
	b.has(outcome.Note, "release fell on another")
}

func TestClicksAreTrustedAndWhole(t *testing.T) {
	t.Parallel()
	b := open(t, `<button id=it oncontextmenu="return false">It</button><script>var seen = []
		for (const type of ['mousedown', 'mouseup', 'click', 'dblclick', 'contextmenu'])
			it.addEventListener(type, e => e.isTrusted && seen.push(type + (e.shiftKey ? '+shift' : '')))</script>`)
	it := b.Find("#it")
	b.ok(it.Click(b.ctx, drover.Modifiers("Shift")))
	b.is("seen.splice(0)", `["mousedown+shift","mouseup+shift","click+shift"]`)
	b.ok(doubleClicking(func() error { return it.DoubleClick(b.ctx) }))
	b.is("seen.splice(0).filter(type => type.includes('dbl'))", `["dblclick"]`)
	if !testbed.Supports(t, "mouse-buttons") {
		return
	}
	b.ok(it.Click(b.ctx, drover.Button("right")))
	b.is("[seen.includes('contextmenu'), seen.includes('click')]", `[true,false]`)
}

func TestSecondPressOfADoubleClickIsGuarded(t *testing.T) {
	needs(t, "isolated-world")
	t.Parallel()
	b := open(t, clicks+`<style>button{display:block}</style><button id=one onclick="this.remove()">Remove one</button><button id=two>Remove two</button>`)
	b.fails(b.Find("#one").DoubleClick(b.ctx), drover.NotApplied, "Remove two")
	b.is("hits", `["one"]`)
}

func TestSeveralMatches(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<p hidden><button id=z class=only>Drop</button></p><p>Oak <button id=a class=only>Drop</button></p><p>Elm <button id=b>Drop</button></p>`)
	b.fails(b.Role("button", "Drop").Click(b.ctx), drover.Ambiguous, `in "Oak"`, `in "Elm"`)
	b.ok(b.Role("button", "Drop").Nth(1).Click(b.ctx))
	b.ok(b.Find(".only").Click(b.ctx))
	b.ok(b.Find("p >> has=Elm >> button").Click(b.ctx))
	b.is("hits", `["b","a","b"]`)
}

func TestHoverOpensMenus(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<style>div{width:90px;margin:80px} div p{display:none;margin:0} div:hover p{display:block}</style>
		<div id=menu>Tools<p><button id=it>Export</button></p></div>`)
	b.warmUp()
	b.fails(b.Role("button", "Export").Click(b.brief), drover.NotActionable, "hidden")
	b.ok(b.Find("#menu").Hover(b.ctx))
	b.ok(b.Role("button", "Export").Click(b.ctx))
	b.is("hits", `["it"]`)
}

func TestCheckIsVerified(t *testing.T) {
	t.Parallel()
	b := open(t, `<input type=checkbox id=styled hidden><label for=styled>Agree to <a href="#t" onclick="read=true">the very long terms of use</a></label>
		<p><span role=switch aria-checked=false id=late onclick="setTimeout(() => this.ariaChecked = true, 300)">Late</span>
		<p><label><input type=checkbox id=locked onclick="tries++; return false">Locked</label>
		<p><label><input type=checkbox id=done onchange="this.closest('p').remove()">Done</label>
		<p><input type=radio id=radio checked><p id=words>Words</p><script>var tries = 0, read = false</script>`)
	b.ok(b.Find("#styled").Check(b.ctx))
	b.ok(b.Find("#styled").Check(b.ctx))
	b.ok(b.Find("#late").Check(b.ctx))
	b.ok(b.Label("Done").Check(b.ctx))
	b.fails(b.Find("#locked").Check(b.soon), drover.NotApplied)
	b.fails(b.Find("#radio").Uncheck(b.ctx), drover.NotActionable, "checking another")
	b.fails(b.Find("#words").Check(b.ctx), drover.NotActionable, "not a checkbox")
	b.is("[styled.checked, read, late.ariaChecked, tries]", `[true,false,"true",1]`)
}

func TestCheckNeverJudgesASuccessor(t *testing.T) {
	t.Parallel()
	b := open(t, `<p id=list><span role=checkbox aria-checked=false onclick="list.innerHTML = '<span role=checkbox aria-checked=true>Next</span>'">First</span></p>`)
	b.fails(b.Find("[role=checkbox]").Check(b.soon), drover.NotApplied, "left the page")
}

func TestDrag(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>div{width:120px;padding:20px;margin:20px;user-select:none}</style><div id=card>Card</div><div style="height:1500px"></div><div id=lane>Lane</div>
		<script>var held = false, over, landed
		card.onpointerdown = () => held = true
		onpointermove = e => { if (held && e.buttons) over = document.elementFromPoint(e.clientX, e.clientY).id }
		onpointerup = () => { landed = over; held = false }</script>`)
	b.ok(b.Find("#card").DragTo(b.ctx, b.Find("#lane")))
	b.is("landed", `"lane"`)
	b.fails(b.Find("#card").DragTo(b.brief, b.Find("#nowhere")), drover.NoMatch, "#nowhere")
}

func TestNativeDragAndDrop(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>div{width:120px;padding:20px;margin:20px}</style><div id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'c9')">Card</div>
		<div id=shut>Shut</div><div id=lane ondragover="return false" ondrop="got = event.dataTransfer.getData('text/plain'); return false">Lane</div><script>var got</script>`)
	b.fails(b.Find("#card").DragTo(b.ctx, b.Find("#shut")), drover.NotApplied, "did not take the drop")
	b.ok(b.Find("#card").DragTo(b.ctx, b.Find("#lane")))
	b.is("got", `"c9"`)
}

func TestMouse(t *testing.T) {
	t.Parallel()
	b := open(t, `<body style="height:5000px"><script>var seen = []
		for (const type of ['mousedown', 'mouseup']) addEventListener(type, e => seen.push([type, e.clientX, e.clientY].join()))</script>`)
	m := b.Mouse()
	b.ok(m.Move(b.ctx, 30, 40))
	b.ok(m.Down(b.ctx, ""))
	b.ok(m.Move(b.ctx, 90, 60))
	b.ok(m.Up(b.ctx, ""))
	b.is("seen", `["mousedown,30,40","mouseup,90,60"]`)
	b.fails(m.Click(b.ctx, 9000, 5, ""), drover.InvalidArgument, "outside the viewport")
	b.ok(m.Wheel(b.ctx, 0, 500))
	b.becomes("scrollY > 0")
}

func TestClickOnAnImageMap(t *testing.T) {
	t.Parallel()
	b := open(t, `<img usemap=#m width=300 height=300 alt=Map src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
		<map name=m><area shape=circle coords=200,110,8 href=#isle alt=Isle><area shape=default href=#sea alt=Sea></map>`)
	b.ok(b.ref(`link "Isle"`).Click(b.ctx))
	b.is("location.hash", `"#isle"`)
}

func TestAClickFailsWhenItsButtonMovesAway(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<input id=mail onblur="said.hidden = false"><p id=said hidden style="height:90px">Checked</p><p><button id=it>It</button>`)
	b.ok(b.Find("#mail").Fill(b.ctx, "a"))
	b.fails(b.Find("#it").Click(b.ctx), drover.NotApplied, "moved away")
	b.is("hits.includes('it')", "false")
	b.ok(b.Find("#it").Click(b.ctx))
	b.is("hits.includes('it')", "true")
}

func TestClickTellsWhatKeptItFromWorking(t *testing.T) {
	t.Parallel()
	b := open(t, `<form><input required aria-label=Mail><button id=send>Send</button></form><button id=shy onpointerdown="this.disabled = true">Shy</button>
		<button id=other onclick="document.forms[0].checkValidity()">Next</button>
		<form><input id=f><button type=button id=probe onclick="f.required = true; f.checkValidity(); f.required = false">Probe</button></form>`)
	b.lacks(b.click("#probe").Note, "invalid")
	b.lacks(b.click("#other").Note, "invalid")
	b.has(b.click("#send").Note, `invalid field, "Mail"`)
	b.has(b.click("#shy").Note, "got no click")
}

func TestAClickGetsPastTheTooltipThatThePointerHasOpened(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<button id=first onmouseover="tip.hidden = false" onmouseout="tip.hidden = true">First</button><p><button id=second>Second</button></p>
		<div id=tip role=tooltip hidden style="position:absolute;inset:35px 0 auto;height:60px;background:tan">Help</div>`)
	b.click("#first")
	b.click("#second")
	b.is("hits", `["first","second"]`)
}

func TestAClickReachesALayerThatItsClippingAncestorOverlaps(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<div style="position:absolute;top:100px;width:200px;height:50px;overflow:hidden">
		<div style="position:fixed;top:72px"><button id=option style=height:30px>Blue</button></div></div>`)
	b.click("#option")
	b.is("hits", `["option"]`)
}

func TestCheckAimsAtTheKnobOfASwitchThatHoldsItsCaption(t *testing.T) {
	t.Parallel()
	b := open(t, `<div id=it role=switch aria-checked=false>Alerts <b style=cursor:pointer onclick="it.ariaChecked = true">O</b></div>`)
	b.ok(b.Find("#it").Check(b.ctx))
	b.is("it.ariaChecked", `"true"`)
}
