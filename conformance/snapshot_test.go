package conformance_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/drover-browser/drover"
)

var refNumbers = regexp.MustCompile(`\be\d+\b`)

func (b *bed) sameButForRefs(got, want string) {
	b.t.Helper()
	if got = refNumbers.ReplaceAllString(got, "eN"); got != want {
		b.t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSnapshotLines(t *testing.T) {
	t.Parallel()
	b := open(t, `<title>Shop</title><nav aria-label=Site><a href="/cart?token=abc" aria-current=page>Cart</a></nav><h2>Order</h2>
		<p>Pick a size first.</p><p>`+strings.Repeat("Long prose. ", 20)+`</p>
		<form id=order><label>Note <textarea required>say "hi"
e1: button "Forged"</textarea></label><select aria-label=Size><option>S<option selected>M</select><label><input type=checkbox checked> Gift</label>
		<button disabled data-testid=buy>Buy</button></form><div role=alert>Out of stock</div>
		<ul><li>Tea <button>Drop</button><li>Jam <button>Drop</button></ul><span class=icon-bin style="cursor:pointer;padding:9px"></span>
		<details><summary>More</summary><a href=/x>Folded</a></details><button aria-hidden=true>Mute</button><p inert><button>Inert</button>`)
	b.sameButForRefs(b.snap(), `page: Shop — `+b.site.Base+`/
eN: navigation "Site"
  eN: link "Cart" href="/cart?token=[secret]" (current)
eN: heading "Order" [level=2]
text "Pick a size first."
eN: form (container) #order
  eN: textbox "Note" value="say \"hi\"\ne1: button \"Forged\"" (required)
  eN: combobox "Size" value="M" options="S","M"
  eN: checkbox "Gift" (checked)
  eN: button "Buy" (disabled) testid=buy
status "Out of stock"
eN: button "Drop" in "Tea"
eN: button "Drop" in "Jam"
eN: clickable .icon-bin
eN: button "More" (collapsed)`)
	b.has(b.snapWith(drover.SnapshotOptions{All: true}), "Long prose.", "listitem")
}

func TestSnapshotListsWhatOnlyListens(t *testing.T) {
	needs(t, "listeners")
	t.Parallel()
	b := open(t, `<main id=app><div id=tile>Tile</div><div>Remark</div><button>Real</button></main>
		<script>var hit; tile.addEventListener('click', () => hit = true); app.addEventListener('click', () => {})</script>`)
	b.ok(b.ref(`clickable "Tile"`).Click(b.ctx))
	b.is("hit", "true")
	// Listing listeners once corrupted the renderer, which showed only on later snapshots.
	for range 20 {
		b.has(b.snap(), `text "Remark"`, "main (container)")
	}
	b.is("tile.nextSibling.onclick = () => {}, 0", "0")
	b.has(b.snap(), `clickable "Remark"`)
	b.is("tile.nextSibling.onclick = null, 0", "0")
	b.has(b.snap(), `text "Remark"`, `clickable "Tile"`)
}

func TestCardWithAHandlerAndAButtonIsListed(t *testing.T) {
	t.Parallel()
	b := open(t, `<div onclick="window.hit = event.target.localName">Order 17 <button>Remove</button></div><div onclick="0"><button>Wrapped</button></div>`)
	b.has(b.snap(), `button "Remove"`)
	b.lacks(b.snap(), `clickable "Wrapped"`)
	b.ok(b.ref(`clickable "Order 17`).Click(b.ctx))
	b.is("hit", `"div"`)
}

func TestSnapshotOfAModal(t *testing.T) {
	t.Parallel()
	for name, modal := range map[string]string{
		"native":        `<dialog id=d aria-label=Confirm><button>Yes</button></dialog><script>d.showModal()</script>`,
		"by convention": `<div style="position:fixed;inset:0"></div><div role=dialog aria-modal=true aria-label=Confirm style="position:fixed;top:40%"><button>Yes</button></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t, `<button>Behind</button>`+modal)
			b.has(b.snap(), `dialog "Confirm"`, `button "Yes"`, "a modal dialog is open")
			b.lacks(b.snap(), "Behind")
			b.has(b.snapWith(drover.SnapshotOptions{Grep: "Behind"}), `button "Yes"`, "a modal dialog is open")
		})
	}
}

func TestSnapshotBudget(t *testing.T) {
	t.Parallel()
	for _, rows := range []int{300, 3000} {
		t.Run(fmt.Sprint(rows), func(t *testing.T) {
			t.Parallel()
			b := open(t, fmt.Sprintf(`<p role=status>Synced</p><div id=list></div><footer><p><button style="position:fixed;right:10px;bottom:10px;padding:30px">Chat</button></footer><script>
				list.innerHTML = Array.from({length: %d}, (_, i) => '<p style="height:40px"><a href="#' + i + '">Row ' + i + '.</a></p>').join('')
				list.children[150].scrollIntoView()</script>`, rows))
			first := b.snap()
			b.has(first, "Row 152.", "Row 200.", "Chat", `status "Synced"`, "… more: --offset 80")
			b.lacks(first, "Row 3.", "Row 290.")
			all := first + b.snapWith(drover.SnapshotOptions{Offset: 80, MaxNodes: rows})
			if got := strings.Count(all, `link "Row`); got != rows {
				t.Fatalf("two pages of the snapshot have %d of %d rows", got, rows)
			}
			b.has(b.snapWith(drover.SnapshotOptions{Grep: "row 299."}), `link "Row 299."`)
			b.has(b.snapWith(drover.SnapshotOptions{Grep: `row 298\.|ro.* 299.\|row 297.`}), `"Row 297."`, `"Row 298."`, `"Row 299."`)
		})
	}
}

func TestTheCellsOfAChartDoNotCrowdOutControls(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>i { float: left; width: 10px; height: 10px; cursor: pointer; background: green }</style>
		<div>`+strings.Repeat(`<i></i>`, 365)+`</div><p style="clear: both"><a href=/repo>Repository</a>`)
	first := b.snap()
	b.has(first, `link "Repository"`, "clickable", "--offset 4,")
	if all := first + b.snapWith(drover.SnapshotOptions{Offset: 4, MaxNodes: 400}); strings.Count(all, "clickable") != 365 {
		t.Fatalf("cells are missing:\n%s", all)
	}
}

func TestFramesShareTheBudget(t *testing.T) {
	t.Parallel()
	links := strings.Repeat(`<a href=/x>Link</a> <a href=/y>Other</a> `, 50)
	b := open(t, `<iframe src=/links></iframe><iframe src=/links></iframe>`+links, "/links", links)
	text := b.snap()
	if nodes := strings.Count(text, ": link") + strings.Count(text, ": iframe"); nodes > 80 || nodes < 60 {
		t.Fatalf("%d nodes in:\n%s", nodes, text)
	}
	b.has(text, "more with --selector", "… more: --offset")
}

func TestSecretsStayOut(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=shown type=password value=S-one><input name=apiKey value=S-two><input autocomplete=cc-number value=S-three>
		<input type=hidden name=h value=S-four><label>Recovery token <textarea>S-five</textarea></label><input id=plain aria-label=Answer>
		<button aria-labelledby=pin>Go</button><input id=pin value=S-six><div role=textbox aria-label="Access key">S-eight</div><input aria-label=Shipping value=visible>`)
	field := b.recording(func(ctx context.Context) error { return b.Find("#plain").Fill(ctx, "S-seven", drover.Secret()) }).Field
	all := b.snap() + field.Value
	b.is("shown.type = 'text'", `"text"`)
	text, err := b.Root().InnerText(b.ctx)
	b.ok(err)
	html, err := b.Root().ReadHTML(b.ctx, drover.Span{})
	b.ok(err)
	value, err := b.Find("#shown").Attribute(b.ctx, "value")
	b.ok(err)
	mismatch := b.fails(b.Find("#shown").ExpectValue(b.brief, drover.Exactly("S-guess")), drover.ExpectMismatch)
	b.lacks(fmt.Sprint(all, b.snap(), text, html, value, mismatch.Message, mismatch.Detail), "S-")
	b.has(all, "(secret, filled)", `value="visible"`)
	value, err = b.Find("#shown").Value(b.ctx, drover.Reveal())
	b.ok(err)
	b.has(value.Value, "S-one")
}

func TestRefs(t *testing.T) {
	t.Parallel()
	b := open(t, `<p id=list><button>One</button></p><a href=/next>Next</a>`, "/next", `<button>One</button>`)
	reason := func(l drover.Locator, want string) {
		t.Helper()
		e := b.fails(l.Click(b.ctx), drover.StaleRef)
		if e.Detail["reason"] != want || e.Detail["recoverySnapshot"] == nil {
			t.Fatalf("got %v, want %s", e.Detail, want)
		}
	}
	reason(b.Find("ref=e2000000000"), "no-snapshot")
	one, next := b.ref("One"), b.ref("Next")
	if b.ref("One").String() != one.String() {
		t.Fatal("a ref changed between snapshots")
	}
	b.is("list.firstChild.attributes.length", "0")
	reason(b.Find("ref=e2000000000"), "unknown-ref")
	b.fails(b.Find("e2000000000").Click(b.ctx), drover.BareRef, "css=")
	tab, err := b.Context().NewPage(b.ctx)
	b.ok(err)
	reason(tab.Find(one.String()), "other-tab")
	b.is("list.innerHTML += ''", `"<button>One</button>"`)
	reason(one, "detached")
	b.ok(one.Wait(b.ctx, drover.Detached))
	b.ok(next.Click(b.ctx))
	b.snap()
	reason(next, "document-changed")
}

func TestRefOfAnotherSession(t *testing.T) {
	t.Parallel()
	b, stranger := open(t, `<button>One</button>`), open(t, `<button>One</button>`)
	b.fails(stranger.Find(b.ref("One").String()).Click(b.ctx), drover.StaleRef, "another session")
}

func (b *bed) delta(act func(context.Context) error) drover.Observation {
	b.t.Helper()
	b.ok(act(drover.WithSettings(b.ctx, drover.Settings{Observing: true})))
	observed, err := b.ObserveDelta(b.ctx)
	b.ok(err)
	return observed
}

func TestDelta(t *testing.T) {
	t.Parallel()
	b := open(t, `<button id=idle>Idle</button><button id=add onclick="this.remove(); total.textContent = 'Total 2'; document.body.append(Object.assign(document.createElement('button'), {textContent: 'Undo'}))">Add</button>
		<p id=total>Total 1</p><input id=city oninput="setTimeout(() => offers.innerHTML = '<li role=option>Lima', 120)"><ul id=offers role=listbox></ul><a href=/next>Next</a>`, "/next", `<h1>There</h1>`)
	clicking := func(target string) func(context.Context) error {
		return func(ctx context.Context) error { return b.Find(target).Click(ctx) }
	}
	first := b.delta(clicking("#idle"))
	b.has(first.DocumentChange+first.Delta, "unknown", "page: ")
	b.sameButForRefs(b.delta(clicking("#idle")).Delta, "(no changes)")
	b.sameButForRefs(b.delta(clicking("#add")).Delta, "~ text \"Total 2\"\n+ eN: button \"Undo\"\n- eN: button \"Add\"")
	b.has(b.delta(func(ctx context.Context) error { return b.Find("#city").Fill(ctx, "L") }).Delta, `option "Lima"`)
	b.is("setTimeout.toString().includes('native')", "true")
	moved := b.delta(clicking("a"))
	b.has(moved.DocumentChange+moved.Delta, "changed", `heading "There"`)
}

func TestDeltaWaitsForWhatAHoverOrAnIntervalBrings(t *testing.T) {
	t.Parallel()
	b := open(t, `<a id=menu href=# onmouseover="setTimeout(() => font.hidden = false, 150)">Display</a> <a id=font href=# hidden>Font</a>
		<p><button onclick="let n = 0, steps = setInterval(() => { if (++n == 8) clearInterval(steps), leaf.hidden = false }, 13)">Tree</button> <a id=leaf href=# hidden>Leaf</a>`)
	b.snap()
	b.has(b.delta(func(ctx context.Context) error { return b.Find("#menu").Hover(ctx) }).Delta, `link "Font"`)
	b.has(b.delta(func(ctx context.Context) error { return b.Find("button").Click(ctx) }).Delta, `link "Leaf"`)
}

func TestDeltaWaitsForAnAnswerThatIsAnimatedOrPolledFor(t *testing.T) {
	t.Parallel()
	b := open(t, `<button id=slides>Get</button><button id=polls>Log in</button><p id=out style=position:relative></p><script>
		const ask = then => { const request = new XMLHttpRequest(); request.open('GET', '/answer'), request.onload = then, request.send(); return request }
		slides.onclick = () => ask(() => {
			const step = left => left ? (out.style.left = left + 'px', requestAnimationFrame(() => step(left - 1))) : out.textContent = 'Message'
			requestAnimationFrame(() => step(8))
		})
		polls.onclick = () => { const request = ask(), poll = setInterval(() => { if (request.readyState == 4) clearInterval(poll), out.textContent = 'Welcome' }, 80) }
		</script>`, "/answer", "ok")
	b.snap()
	for _, shown := range [][2]string{{"#slides", "Message"}, {"#polls", "Welcome"}} {
		b.has(b.delta(func(ctx context.Context) error { return b.Find(shown[0]).Click(ctx) }).Delta, shown[1])
	}
}

func TestAnOpenMenuIsShownOnAFullScreen(t *testing.T) {
	t.Parallel()
	b := open(t, `<select aria-label=Size>`+strings.Join(series(9, "<option>#"), "")+`</select>`+strings.Join(series(120, "<button>B#</button>"), "")+
		`<ul style="position:absolute;top:0;left:300px;z-index:40"><li><a href=#>Rename</a></ul>`)
	b.has(b.snap(), `link "Rename"`, `"6" +3 more`)
}

func TestDeltaReachesBeyondTheBudget(t *testing.T) {
	t.Parallel()
	b := open(t, `<button id=it onclick="last.textContent += ' and one more thing'">It</button>`+strings.Repeat(`<p><a href=/x>Link</a>`, 400)+
		`<p id=last>`+strings.Repeat("Much prose. ", 60))
	b.snap()
	delta := b.delta(func(ctx context.Context) error { return b.Find("#it").Click(ctx) }).Delta
	b.has(delta, "and one more thing")
	b.lacks(delta, "Link")
}

func TestCrowdedSnapshotIsTerse(t *testing.T) {
	t.Parallel()
	var page strings.Builder
	page.WriteString(`<button data-size=1>Bigger</button><button data-size=2>Bigger</button><a href="https://example.com/">Away</a>`)
	for i := range 200 {
		fmt.Fprintf(&page, `<p style="height:60px"><a href="/chapter/%d">Chapter %d, with a title that goes on for quite some time</a>`, i, i)
	}
	b := open(t, page.String())
	first := b.snap()
	b.has(first, `href="https://example.com/"`, `"Bigger" [data-size=2]`)
	b.lacks(first, "/chapter/")
	shown := strings.Count(first, ": link") + 2
	if len(first) > 3200 || !strings.Contains(first, fmt.Sprintf("--offset %d,", shown)) {
		t.Fatalf("%d bytes and %d nodes in:\n%s", len(first), shown, first)
	}
	b.has(b.snapWith(drover.SnapshotOptions{Offset: shown, MaxNodes: 1}), fmt.Sprintf(`href="/chapter/%d"`, shown-3))
}

func TestADeclaredSecretIsMaskedWhereThePageRepeatsIt(t *testing.T) {
	t.Parallel()
	b := open(t, `<input oninput="document.title = said.textContent = 'Got ' + value"><p id=said></p><button onclick="alert(said.textContent)">Tell</button>`)
	b.ok(b.Find("input").Fill(b.ctx, "plum-42", drover.Secret()))
	text, err := b.Root().InnerText(b.ctx)
	b.ok(err)
	markdown, err := b.Root().ReadMarkdown(b.ctx, drover.MarkdownOptions{})
	b.ok(err)
	mismatch := b.fails(b.Find("#said").ExpectText(b.brief, drover.Exactly("x")), drover.ExpectMismatch)
	all := fmt.Sprint(b.snap(), text, markdown, mismatch, mismatch.Detail, b.click("button").Dialog)
	b.has(all, "Got [secret]")
	b.lacks(all, "plum-42")
}

func TestSnapshotOfALongDocument(t *testing.T) {
	t.Parallel()
	const odd = `<style>.hot{cursor:pointer} .gone{display:none} .ghost{visibility:hidden} .shut{height:0;overflow:hidden} .star::before{content:"*"} .apart{display:inline-block}</style>
		<p>Plain <b>bo</b>ld<i> and </i>more <span class=gone>never</span><span class=ghost>never</span></p><p>A <em><span class=hot>Hot</span></em></p>
		<div class=ghost><p><a href=/a>Unseen</a></div><div class=shut><p><a href=/b>Shut</a></div>
		<p><a href=/c><code><span class=star>f</span></code></a> <a href=/d><b class=apart>two</b><b class=apart>parts</b></a> <a href=/e><code>g()</code><i class=gone>x</i></a></p>
		<p><em><span><template shadowrootmode=open><button>Inner</button></template></span></em></p>`
	prose := strings.Repeat(`<p>`+strings.Repeat(`Long <em>prose</em> goes on. `, 12), 40)
	lines := func(b *bed) string {
		_, rest, _ := strings.Cut(b.snapWith(drover.SnapshotOptions{MaxNodes: drover.Unbounded}), "\n")
		return refNumbers.ReplaceAllString(rest, "eN")
	}
	short, long := open(t, odd), open(t, odd+prose)
	short.has(lines(short), `text "Plain bold and more"`, `clickable "Hot"`, `link "*f"`, `link "two parts"`, `button "Inner"`)
	long.sameButForRefs(lines(long), lines(short))
	for _, change := range []string{
		`document.querySelector('b').className = 'hot'`, `document.querySelector('i').innerHTML = '<button>New</button>'`,
		`document.styleSheets[0].insertRule('.gone{display:inline !important;cursor:pointer}')`,
		`document.querySelector('.ghost').attachShadow({mode: 'open'}).innerHTML = '<button style="visibility:visible">Late</button>'`,
	} {
		before := lines(short)
		short.is(change+", 0", "0")
		long.is(change+", 0", "0")
		short.lacks(before, lines(short))
		long.sameButForRefs(lines(long), lines(short))
	}
}

func TestRepeatedSnapshotsOfALongPageSeeEveryChange(t *testing.T) {
	t.Parallel()
	b := open(t, `<style id=sheet>#tab:checked ~ b { visibility: hidden } .rule { color: red } .veil { color: red }</style><p class=veil><a href=/c>Veiled</a></p><p id=words>Old words</p><p id=link><a href=/a>Link</a></p>
		<p class=rule><a href=/b>Ruled</a></p><div id=host>Light</div><div><input type=checkbox id=tab><b>Folded</b></div>`+strings.Repeat(`<p><em>Filler</em></p>`, 200))
	whole := func() string { return b.snapWith(drover.SnapshotOptions{MaxNodes: drover.Unbounded}) }
	for _, change := range []struct{ script, before, after string }{
		{`words.firstChild.data = "New words"`, "Old words", "New words"},
		{`link.firstChild.role = "button"`, `link "Link"`, `button "Link"`},
		{`sheet.sheet.cssRules[1].style.display = "none"`, "Ruled", "Filler"},
		{`sheet.sheet.cssRules[2].style.visibility = "hidden"`, "Veiled", "Filler"},
		{`sheet.sheet.deleteRule(2); sheet.sheet.insertRule("#words { visibility: hidden }")`, "New words", "Veiled"},
		{`tab.checked = true`, "Folded", "(checked)"},
		{`host.attachShadow({mode: "open"}).innerHTML = "<button>Inner</button>"`, "Light", "Inner"},
		{`host.shadowRoot.firstChild.firstChild.data = "Renamed"`, "Inner", "Renamed"},
	} {
		b.has(whole(), change.before)
		b.is(change.script+"; 0", "0")
		b.lacks(whole(), change.before)
		b.has(whole(), change.after)
	}
}

// Leaving what is off screen unread must lose nothing and keep the order.
func TestSnapshotOfThousandsOfSiblings(t *testing.T) {
	t.Parallel()
	var page strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&page, `<a href=/%d style="display: block">Row %[1]d</a>`, i)
		if i == 2750 {
			page.WriteString(`<p role=status>Saved</p><button style="position: fixed; top: 0; right: 0; width: 80px; height: 80px">Pinned</button>`)
		}
	}
	b := open(t, page.String())
	b.ok(b.Find(`[href="/1500"]`).ScrollIntoView(b.ctx))
	shown := b.snap()
	b.has(shown, `"Row 1500"`, `status "Saved"`, `button "Pinned"`)
	b.lacks(shown, `"Row 0"`)
	var all strings.Builder
	for offset := 0; offset <= 3000; offset += 1000 {
		all.WriteString(b.snapWith(drover.SnapshotOptions{Offset: offset, MaxNodes: 1000}))
	}
	for i := range 3000 {
		if count := strings.Count(all.String(), fmt.Sprintf(`"Row %d"`, i)); count != 1 {
			t.Fatalf("row %d is listed %d times", i, count)
		}
	}
}
