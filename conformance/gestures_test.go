package conformance_test

import (
	"context"
	"testing"
	"time"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func TestThePointerAimsAtWhatWasNamed(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<body style="margin:0"><div id=pad style="margin:30px;width:200px;height:2000px" onclick="at = [event.offsetX, event.offsetY]"></div>
		<p id=prose style="width:400px">Catalogues list a <i>cat</i>, and then a long tail of other words, and <b>wal</b>nuts.</p>
		<svg width=300 height=120><g><rect id=shape width=90 height=30 fill=tan /><text x=9 y=20 style="pointer-events:none">Pump</text></g>
			<path id=wire d="M100 10H290V110" fill=none stroke=red stroke-width=6 /></svg>
		<div style="height:2000px"></div><p>End. <button id=boxless style="display:contents">More</button></p>
		<button id=sliver style="position:fixed;right:9px;top:20px;height:40px">Buy</button><div style="position:fixed;right:0;top:22px;width:99px;height:60px"></div>
		<span style="position:fixed;right:40px;top:200px;width:20px;height:20px" onclick="event.target == this && kept.click()"><input id=kept type=checkbox style="position:absolute;clip:rect(0 0 0 0)"></span>
		<script>var at</script>`)
	b.ok(b.Find("#pad").Click(b.ctx, drover.At(12, 1900)))
	b.is("at", "[12,1900]")
	b.fails(b.Find("#pad").Click(b.ctx, drover.At(200, 0)), drover.InvalidArgument, "200x2000")
	b.fails(b.Find("#pad").Click(b.ctx, drover.At(-1, 0)), drover.InvalidArgument)
	b.ok(doubleClicking(func() error { return b.Find("text*=Catalogues").DoubleClick(b.ctx) }))
	b.is("getSelection().toString().trim()", `"Catalogues"`)
	b.is("hits.length = 0", "0")
	b.ok(b.Text("Pump").Click(b.ctx))
	b.ok(b.Find("#wire").Click(b.ctx))
	b.ok(b.Find("#boxless").Click(b.ctx))
	b.fails(b.Find("#sliver").Click(b.brief), drover.NotActionable, "covered")
	b.is("hits", `["shape","wire","boxless"]`)
	b.ok(b.Find("#kept").Check(b.ctx))
	b.is("scrollTo(0, 0), 0", "0")
	b.ok(b.Find("#boxless").ScrollIntoView(b.ctx))
	b.is("scrollY > 3000", "true")
}

func TestAnAnchoredPopoverIsScrolledToByItsAnchor(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<style>body{margin:0} #menu{margin:0;inset:auto;position-anchor:--a;top:anchor(bottom);left:anchor(left)} #menu *{display:block;height:90px}</style>
		<nav style="height:100vh;width:200px;overflow:auto"><div style="height:calc(100vh - 40px)"></div><button id=more popovertarget=menu style="anchor-name:--a">More</button>
		<div id=menu popover><button>Pin</button><button id=last>Leave</button></div><div style="height:600px"></div></nav>`)
	b.ok(b.Find("#more").Click(b.ctx))
	b.ok(b.Find("#last").Click(b.ctx))
	b.is("hits", `["more","last"]`)
}

func TestAClickSaysOnlyWhatIsTrue(t *testing.T) {
	t.Parallel()
	b := open(t, `<p role=menu><span role=menuitem id=release onmouseup="this.remove()">Archive</span></p>
		<button id=opens aria-expanded=false onmousedown="this.ariaExpanded = true; veil.hidden = false">Sort</button>
		<button id=context oncontextmenu="veil.hidden = false; return false">File</button><div id=veil hidden style="position:fixed;inset:0"></div>
		<p role=tablist><span role=tab id=dead aria-selected=false>Dead</span> <span role=tab id=slow aria-selected=false onclick="setTimeout(() => this.ariaSelected = true, 60)">Slow</span>`)
	for _, target := range []string{"#release", "#slow", "#opens"} {
		if note := b.click(target).Note; note != "" {
			t.Errorf("%s: %s", target, note)
		}
	}
	b.is("veil.hidden = true", "true")
	ctx, outcome := drover.Record(b.ctx)
	b.ok(b.Find("#dead").Click(ctx))
	b.has(outcome.Note, "tab was clicked, but is not selected")
	if testbed.Supports(t, "mouse-buttons") {
		b.lacks(b.recording(func(ctx context.Context) error { return b.Find("#context").Click(ctx, drover.Button("right")) }).Note, "click")
	}
}

func TestADoubleClickOnASlowPageIsOneOrFails(t *testing.T) {
	t.Parallel()
	b := open(t, `<button onmouseup="for (const end = Date.now() + 700; Date.now() < end && event.detail < 2;);" ondblclick="doubled = true">Open</button>
		<script>var doubled = false</script>`)
	if err := b.Find("button").DoubleClick(b.ctx); err != nil {
		b.fails(err, drover.NotApplied, "single clicks")
		b.is("doubled", "false")
	} else {
		b.is("doubled", "true")
	}
}

func TestDragsAsAHandMakesThem(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>body{margin:0;user-select:none} div{position:absolute;width:40px;height:40px}</style>
		<div id=board style="left:200px;top:0;width:300px;height:300px"></div><div id=chip>A</div><div id=patient style="top:100px">B</div><div id=stuck style="top:200px">C</div><script>
		let held, from, timer
		const grab = e => { held = e.target, from = [e.x - held.offsetLeft, e.y - held.offsetTop] }
		chip.onpointerdown = grab
		patient.onpointerdown = e => timer = setTimeout(grab, 150, e)
		stuck.onpointerdown = () => document.body.append(window.ghost = document.createElement('p'))
		onpointermove = e => { clearTimeout(timer); if (held) Object.assign(held.style, {left: e.x - from[0] + 'px', top: e.y - from[1] + 'px'}); moves++ }
		onpointerup = () => held = null
		var moves = 0; const place = el => [el.offsetLeft, el.offsetTop]</script>`)
	drag := func(target string, options drover.DragOptions) string {
		return b.recording(func(ctx context.Context) error { return b.Find(target).Drag(ctx, options) }).Note
	}
	b.lacks(drag("#chip", drover.DragOptions{By: &drover.Point{X: 70, Y: 3}}), "nothing")
	b.is("place(chip)", "[70,3]")
	drag("#patient", drover.DragOptions{To: b.Find("#board"), Position: &drover.Point{X: 50, Y: 260}})
	b.is("place(patient)", "[230,240]")
	b.has(drag("#stuck", drover.DragOptions{By: &drover.Point{X: 60}}), "nothing on the page moved")
	b.fails(b.Find("#chip").Drag(b.ctx, drover.DragOptions{By: &drover.Point{X: -500}}), drover.InvalidArgument, "outside the viewport")
	b.fails(b.Find("#chip").Drag(b.ctx, drover.DragOptions{}), drover.InvalidArgument)

	b.ok(b.Find("#chip").Hover(b.ctx))
	b.ok(b.Mouse().Down(b.ctx, ""))
	b.is("moves = 0", "0")
	b.ok(b.Mouse().Move(b.ctx, 120, 320))
	b.is("moves > 3", "true")
	b.ok(b.Find("#board").Hover(b.ctx))
	b.ok(b.Mouse().Up(b.ctx, ""))
	b.is("place(chip)", "[330,130]")
}

func TestADropWaitsForAPageThatFollowsThePointerInTasks(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>p{margin:0;padding:10px;user-select:none}</style><p id=x>X<p id=y>Y<p id=z>Z</p><script>var over, dropped, latest, turns = 0
		const {port1, port2} = new MessageChannel()
		port1.onmessage = () => {
			for (const end = Date.now() + 15; Date.now() < end;);
			if (--turns) port2.postMessage(0)
			else over = latest
		}
		onpointermove = e => { if (e.buttons) { latest = e.target.id; if (!turns) port2.postMessage(0); turns = 8 } }
		onpointerup = () => dropped = turns ? 'early' : over</script>`)
	b.ok(b.Find("#x").DragTo(b.ctx, b.Find("#z")))
	b.is("dropped", `"z"`)
}

func TestEscapeGivesUpADrag(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>div{width:120px;padding:20px;margin:20px}</style><script>var seen = []</script>
		<div id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'c'); seen.push('start')" ondragend="seen.push('end')">Card</div>
		<div id=bin ondragover="return false" ondrop="seen.push('drop'); return false">Bin</div>`)
	b.ok(b.Find("#card").Hover(b.ctx))
	b.ok(b.Mouse().Down(b.ctx, ""))
	b.ok(b.Find("#bin").Hover(b.ctx))
	b.ok(b.Press(b.ctx, "Escape"))
	b.ok(b.Mouse().Up(b.ctx, ""))
	b.becomes("seen.includes('end')")
	b.is("[...new Set(seen)]", `["start","end"]`)
}

func TestASecondButtonKeepsTheFirst(t *testing.T) {
	needs(t, "mouse-buttons")
	t.Parallel()
	b := open(t, `<script>var seen = []; onmousedown = onmouseup = e => { seen.push(e.buttons); return false }</script>`)
	m := b.Mouse()
	b.ok(m.Move(b.ctx, 50, 50))
	b.ok(m.Down(b.ctx, "middle"))
	b.ok(m.Down(b.ctx, "left"))
	b.ok(m.Up(b.ctx, "middle"))
	b.ok(m.Up(b.ctx, "left"))
	b.is("seen", "[4,5,1,0]")
}

func TestKeysByTheirCodes(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=it><script>var seen = []; onkeydown = e => seen.push(e.code + ' ' + e.location + (e.repeat ? ' again' : ''))</script>`)
	for _, key := range []string{"Numpad7", "Slash"} {
		b.ok(b.Find("#it").Press(b.ctx, key))
	}
	b.is("it.value", `"7/"`)
	if testbed.Backend() == "webkit" {
		return // its driver makes up the codes and places of other keys
	}
	b.ok(b.Press(b.ctx, "NumpadEnter"))
	b.ok(b.Press(b.ctx, "ShiftRight"))
	b.ok(b.KeyDown(b.ctx, "x"))
	b.ok(b.KeyDown(b.ctx, "x"))
	b.ok(b.KeyUp(b.ctx, "x"))
	b.ok(b.Press(b.ctx, "x"))
	if testbed.Backend() == "firefox" {
		b.is("seen[2] = seen[2].replace('1', '3'), 0", "0") // WebDriver's table of keys puts this one on the left
	}
	b.is("seen", `["Numpad7 3","Slash 0","NumpadEnter 3","ShiftRight 2","KeyX 0","KeyX 0 again","KeyX 0"]`)
	if err := b.Press(b.ctx, "MediaPlayPause"); drover.CodeOf(err) != drover.Unsupported || testbed.Backend() == "" {
		b.ok(err)
		b.is("seen.pop()", `"MediaPlayPause 0"`)
	}
}

func TestTouch(t *testing.T) {
	needs(t, "touch")
	t.Parallel()
	b := open(t, `<meta name=viewport content="width=device-width"><button id=go>Go</button><button id=own>Own</button><input type=checkbox id=box>
		<div id=strip style="overflow:auto"><p style="width:3000px;height:90px"></div><script>var seen = []
		go.onclick = e => seen.push(e.pointerType), own.addEventListener('touchend', e => { seen.push('touchend'); e.preventDefault() })</script>`)
	b.ok(b.Find("#go").Tap(b.ctx))
	b.ok(b.Find("#go").Click(b.ctx))
	b.ok(b.Context().Emulate(b.ctx, drover.Emulation{Device: "Pixel 8"}))
	b.ok(b.Find("#go").Click(b.ctx))
	b.lacks(b.click("#own").Note, "click")
	b.is("seen", `["touch","mouse","touch","touchend"]`)
	b.ok(b.Find("#box").Check(b.ctx))
	b.ok(b.Find("#strip").Swipe(b.ctx, drover.Left))
	b.is("strip.scrollLeft > 150", "true")
	b.fails(b.Find("#strip").Swipe(b.ctx, drover.Top), drover.InvalidArgument)
}

func TestATapThatTheBrowserGivesToANeighbourIsStopped(t *testing.T) {
	needs(t, "touch")
	t.Parallel()
	b := blank(t)
	b.ok(b.Context().Emulate(b.ctx, drover.Emulation{Device: "Pixel 8"}))
	b.goTo(b.site.Add("/", `<p id=plain style="margin:0;height:200px">Plain</p><button style="display:block;width:300px;height:60px">Near</button>
		<script>var seen = []; addEventListener('click', e => seen.push(e.target.localName))</script>`))
	b.fails(b.Find("#plain").Click(b.ctx, drover.At(100, 195)), drover.NotActionable, `gives a touch at that point to button "Near"`)
	b.ok(b.Find("#plain").Click(b.ctx, drover.At(100, 50)))
	b.is("seen", `["p"]`)
}

func TestScrollingByScreens(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>body{margin:0;height:100vh;overflow:hidden;display:flex} div{overflow:auto}</style>
		<div id=side style="width:100px"><p style="height:3000px">Side</div><div id=main style="flex:1;height:400px"><p id=words style="margin:0;height:1000px">Main</div>
		<div id=chat style="width:100px;height:100px;display:flex;flex-direction:column-reverse"><p style="flex:none;margin:0;height:150px"></div>
		<dialog id=ask><div id=terms style="height:80px"><p style="height:900px">Terms</div></dialog>`)
	scrolls := func(l drover.Locator, direction drover.Direction, moved int, atEnd bool) {
		t.Helper()
		got, err := l.Scroll(b.ctx, direction)
		if b.ok(err); got != (drover.Scrolled{Moved: moved, AtEnd: atEnd}) {
			t.Fatalf("%s %s: got %+v", direction, l, got)
		}
	}
	scrolls(b.Root(), drover.Down, 350, false)
	scrolls(b.Find("#words"), drover.Down, 250, true)
	scrolls(b.Root(), drover.Down, 0, true)
	scrolls(b.Root(), drover.Top, 600, true)
	scrolls(b.Root(), drover.Right, 0, true)
	scrolls(b.Find("#chat"), drover.Down, 0, true)
	scrolls(b.Find("#chat"), drover.Up, 50, true)
	b.is("ask.showModal(), 0", "0")
	scrolls(b.Root(), drover.Down, 70, false)
	b.is("[side, main, terms].map(pane => pane.scrollTop)", "[0,0,70]")
	_, err := b.Root().Scroll(b.ctx, "sideways")
	b.fails(err, drover.InvalidArgument)
}

func TestScrollingUntilATargetIsThere(t *testing.T) {
	t.Parallel()
	b := open(t, guestList+`<div id=feed style="height:100px;overflow:auto"></div><script>var pages = 0, busy
		const more = () => { feed.insertAdjacentHTML('beforeend', '<p style="height:150px">Post ' + ++pages); busy = false }
		feed.onscroll = () => { if (!busy && pages < 3 && feed.scrollTop + 102 > feed.scrollHeight) busy = setTimeout(more, 80) }
		more()</script>`)
	until := func(pane, target string, options drover.ScrollOptions) drover.Locator {
		t.Helper()
		ref, err := b.Find(pane).ScrollUntil(b.ctx, b.Find(target), options)
		b.ok(err)
		return b.Find(ref)
	}
	b.ok(until("#pane", "li >> has=Guest 60 >> button", drover.ScrollOptions{}).Click(b.ctx))
	b.is("lag = 60", "60")
	found := until("#pane", "li >> has=Guest 31 >> button", drover.ScrollOptions{Direction: drover.Up})
	b.is("draw(), 0", "0") // the ref outlives the redraw that the scroll has set off
	b.ok(found.ExpectVisible(b.ctx))
	b.is("deleted", "[60]")
	b.ok(until("#feed", "text=Post 3", drover.ScrollOptions{}).ExpectText(b.ctx, drover.Exactly("Post 3")))
	_, err := b.Find("#feed").ScrollUntil(b.ctx, b.Text("Post 4"), drover.ScrollOptions{})
	b.fails(err, drover.NoMatch, "end to end")
	_, err = b.Find("#pane").ScrollUntil(drover.WithSettings(b.ctx, drover.Settings{LoadTimeout: time.Millisecond}), b.Text("Guest 499"), drover.ScrollOptions{})
	b.fails(err, drover.Timeout, "goes on")
}

func TestStyle(t *testing.T) {
	t.Parallel()
	b := open(t, `<p style="color:red;--gap: 4px">Late</p>`)
	style, err := b.Find("p").Style(b.ctx, "color", "--gap")
	if b.ok(err); len(style) != 2 || style["color"] != "rgb(255, 0, 0)" || style["--gap"] != "4px" {
		t.Fatalf("got %v", style)
	}
	_, err = b.Find("p").Style(b.ctx, "colour")
	b.fails(err, drover.InvalidArgument, `"colour"`)
}

func TestWhateverTabReachesCanBeFocused(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<a id=skip href=#main style="position:absolute;left:-9999px">Skip</a><input id=kept type=checkbox style="position:absolute;clip:rect(0 0 0 0)">
		<button id=faded style="opacity:0;pointer-events:none">Faded</button><button id=dimmed aria-disabled=true>Dimmed</button>
		<button id=off disabled>Off</button><button id=gone hidden>Gone</button><dialog id=ask>Sure?</dialog>`)
	for _, id := range []string{"skip", "kept", "faded", "dimmed"} {
		b.ok(b.Find("#" + id).Focus(b.ctx))
		b.is("document.activeElement.id", `"`+id+`"`)
	}
	b.ok(b.Find("#faded").Press(b.ctx, "Enter"))
	b.fails(b.Find("#dimmed").Press(b.brief, "Enter"), drover.NotActionable, "disabled")
	b.fails(b.Find("#off").Focus(b.brief), drover.NotActionable, "disabled")
	b.fails(b.Find("#gone").Focus(b.brief), drover.NotActionable, "hidden")
	b.is("ask.showModal(), hits", `["faded"]`)
	b.fails(b.Find("#dimmed").Focus(b.brief), drover.NotActionable)
}

func TestADragPassesTheMiddleOfItsNeighbourUnderAShield(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>p { margin: 0; height: 40px; user-select: none }</style><p id=oak>Oak</p><p id=elm>Elm</p>
		<div id=shield hidden style="position:fixed;inset:0 0 auto;height:45px"></div><script>
		elm.onmousedown = () => { shield.hidden = false }
		onmouseup = ({clientY}) => { shield.hidden = true; if (clientY < oak.offsetTop + 20) oak.before(elm) }</script>`)
	b.ok(b.Find("#elm").DragTo(b.ctx, b.Find("#oak")))
	b.is("document.querySelector('p').id", `"elm"`)
}
