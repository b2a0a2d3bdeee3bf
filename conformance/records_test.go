package conformance_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/drover-browser/drover"
)

// refOf gives the ref of a target's first match.
func (b *bed) refOf(target string) drover.Locator {
	b.t.Helper()
	found, _, err := b.Find(target).Matches(b.ctx, drover.Span{Limit: 1})
	b.ok(err)
	return b.Find(found[0].Ref)
}

// lists has draw(id, records), which writes records into the elements that a list has, as one keyed by position does.
// A record is its fields parted by |. Each $N of the list's row takes one.
const lists = `<script>
	const patch = (old, wanted) => {
		if (old.nodeType == 3) return old.data = wanted.data
		for (const {name, value} of wanted.attributes) old.setAttribute(name, value)
		wanted.childNodes.forEach((child, i) => patch(old.childNodes[i], child))
	}
	function draw(id, records) {
		const list = document.getElementById(id), made = document.createElement('template')
		made.innerHTML = records.map(record => list.dataset.row.replace(/\$(\d)/g, (_, n) => record.split('|')[n])).join('')
		const rows = [...made.content.children]
		rows.forEach((row, i) => list.children[i] ? patch(list.children[i], row) : list.append(row))
		while (list.children.length > rows.length) list.lastChild.remove()
	}</script>`

func TestARefIsTheRecordThatWasShown(t *testing.T) {
	t.Parallel()
	const (
		item  = `<li><b>$0</b> <button class=it>Delete</button></li>`
		cells = `<tr><td>$0</td><td>$1</td><td>$2</td><td><button class=it>Edit</button></td></tr>`
		head  = `<div role=columnheader class=it>$0</div>`
		card  = `<div class=card><div>$0</div><div>$1</div><button class=it>Buy</button></div>`
	)
	// The ref is taken in the second row, or in the only one.
	cases := []struct {
		name, row, before, after string
		reused                   bool
	}{
		{"a record is put in front", item, "Oak,Elm,Ash", "Fir,Oak,Elm,Ash", true},
		{"the record is deleted", item, "Oak,Elm,Ash", "Oak,Ash", true},
		{"the last record is replaced", item, "Oak,Elm", "Oak,Ash", true},
		{"the list is sorted", item, "Oak,Elm,Ash,Fir", "Fir,Ash,Elm,Oak", true},
		{"the only result is another", cells, "Ada|Oslo|open", "Bob|Oslo|open", true},
		{"the next page differs in a number", item, "Order 11,Order 12,Order 13", "Order 14,Order 15,Order 16", true},
		{"the next page shares other cells", cells, "1|Ada|Oslo,2|Bob|Lima,3|Cy|Rome", "1|Di|Oslo,2|Ed|Lima,3|Flo|Rome", true},
		{"the next page has other serials", cells, "1001|Ada|5,1002|Bob|6", "1003|Ada|7,1004|Bob|8", true},
		{"a like record is put in front", cells, "Cy|Lunch|1,Ada|Rent|2,Bob|Taxes|3", "Cy|Lunch|1,Ada|Party|4,Ada|Rent|2,Bob|Taxes|3", true},
		{"cards without roles", card, "Lamp|$4,Rug|$9,Vase|$7", "Bed|$4,Sofa|$9,Desk|$7", true},
		{"a pooled row goes to the far end", card, "Lamp|$4,Rug|$9,Vase|$7,Cup|$1", "Lamp|$4,Sofa|$3,Vase|$7,Cup|$1", true},
		{"twins that only a key tells apart", `<li data-id=$0>Untitled <button class=it>Open</button></li>`, "7,8,9", "7,9", true},
		{"rows that are their own control", `<div class="file it" tabindex=0>$0</div>`, "a.txt,b.txt,c.txt", "x.txt,y.txt,z.txt", true},
		{"a file is replaced by one of a longer name", item, "a.txt,my notes.txt,z.txt", "a.txt,my old notes.txt,z.txt", true},
		{"a file is replaced by one of another number", item, "a.txt,run 1 b.txt,z.txt", "a.txt,run 2 b.txt,z.txt", true},
		{"the only folder holds one of a longer name", item, "data", "old data", true},
		{"pictures", `<li><img alt="" src="/$0.png"><button class=it>Drop</button></li>`, "sea,hill,town", "hill,town", true},
		{"fields", `<p><input value=$0><button class=it>Drop</button></p>`, "Oak,Elm,Ash", "Elm,Ash", true},
		{"a menu in the row", `<li><b>$0</b><ul><li><button class=it>Drop</button></li><li><button>Pin</button></li></ul></li>`, "Oak,Elm,Ash", "Elm,Ash", true},
		{"the columns are reordered", head, "Name,Town,Age", "Town,Name,Age", true},
		{"a closed section is given to a namesake", `<li><button class=it aria-expanded=false>$0</button><a href=/$1>Open</a><p> $2</p><p> $3</p></li>`, "Oak|1|Dry|Tall,Elm|2|Wet|Low", "Oak|1|Dry|Tall,Elm|9||", true},

		{"a column is sorted", head, "Name,Town,Age", "Name,Town ▲,Age", false},
		{"another cell is edited", cells, "Ada|Oslo|1,Bob|Lima|2,Cy|Rome|3", "Ada|Oslo|1,Bob|Kyiv|2,Cy|Rome|3", false},
		{"the name is edited", cells, "Ada|Oslo|1,Bob|Lima|2,Cy|Rome|3", "Ada|Oslo|1,Rob|Lima|2,Cy|Rome|3", false},
		{"the name gains a word", item, "Buy tea,Buy milk,Rest", "Buy tea,Buy oat milk,Rest", false},
		{"a keyed record is renamed", `<li data-id=$0><b>$1</b><button class=it>Drop</button></li>`, "a|Oak,b|Elm", "a|Oak,b|Fir", false},
		{"all prices tick", card, "Lamp|$4,Rug|$9,Vase|$7", "Lamp|$9,Rug|$7,Vase|$8", false},
		{"all ages tick, in front", cells, "3 s ago|Ada|x,5 s ago|Bob|x", "5 s ago|Ada|x,7 s ago|Bob|x", false},
		{"all states change", cells, "Build|queued|0,Test|waiting|0", "Build|done|4,Test|running|1", false},
		{"counts in names grow", `<li><a class=it href=#x>$0</a></li>`, "Sent (1),Inbox (3)", "Sent (2),Inbox (4)", false},
		{"a button has a new label", `<button class=it>$0</button>`, "Back,Play,Next", "Back,Pause,Next", false},
		{"a link has a new label", `<li><a class=it href=#x>$0</a></li>`, "Home,Log in,Help", "Home,Sign out,Help", false},
		{"a counter meets its neighbour", `<p><b>$0</b><button class=it>+</button></p>`, "1,2,3", "1,3,3", false},
		{"the other rows go", item, "Oak,Elm,Ash", "Oak,Elm", false},
	}
	var page, changes strings.Builder
	for i, c := range cases {
		holder := map[bool]string{true: "<table><tbody", false: "<section><div"}[c.row == cells]
		fmt.Fprintf(&page, `%s id=l%d data-row='%s'></table></div></section><hr><hr><script>draw('l%[2]d', %[4]q.split(','))</script>`, holder, i, c.row, c.before)
		fmt.Fprintf(&changes, "draw('l%d', %q.split(','));", i, c.after)
	}
	b := open(t, lists+page.String())
	refs := make([]drover.Locator, len(cases))
	for i, c := range cases {
		refs[i] = b.refOf(fmt.Sprintf("#l%d .it >> nth=%d", i, min(1, strings.Count(c.before, ","))))
	}
	b.is(changes.String()+"0", "0")
	for i, c := range cases {
		_, err := refs[i].Box(b.ctx)
		if e, failed := errors.AsType[*drover.Error](err); c.reused != failed || (failed && e.Detail["reason"] != "reused") {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
	// The element has a new ref for its new record, and the old one stays stale.
	b.ok(b.refOf("#l0 .it >> nth=1").Click(b.ctx))
	b.fails(refs[0].Click(b.ctx), drover.StaleRef, "another record")
}

func TestARefOutlivesTheClosingOfItsSection(t *testing.T) {
	t.Parallel()
	section := `<div class=part><button aria-expanded=false onclick="ariaExpanded = !nextSibling;
		nextSibling ? nextSibling.remove() : insertAdjacentHTML('afterend', '<div><h4>Details</h4><p>Some words</p></div>')">Part #</button></div>`
	b := open(t, strings.Join(series(3, section), ""))
	b.click("text=Part 2")
	opener := b.refOf("text=Part 2")
	b.ok(opener.Click(b.ctx))
	b.ok(opener.Click(b.ctx))
	b.is("document.querySelectorAll('h4').length", "1")
}

func TestEachEntryOfAListWithOneTabStopHasARef(t *testing.T) {
	t.Parallel()
	b := open(t, `<ul><li><span class=name tabindex=0 role=button>a.txt</span> 1 KB<li><span class=name tabindex=-1>b.txt</span> 2 KB</ul>`)
	b.has(b.snap(), `clickable "b.txt"`)
}

func TestARefOutlivesMovesAndTyping(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<div class=lane id=todo><div class=card>Paint <button id=paint>Open</button></div><div class=card>Sand <button id=sand>Open</button></div></div>
		<div class=lane id=done><div class=card>Saw <button>Open</button></div><div class=card>Glue <button>Open</button></div></div>
		<ul><li><input id=one value=Oak><button id=first>Drop</button><li><input id=two value=Elm><button id=second>Drop</button></ul>`)
	paint, sand, first, second := b.refOf("#paint"), b.refOf("#sand"), b.refOf("#first"), b.refOf("#second")
	b.is("done.prepend(todo.firstChild), 0", "0")
	b.ok(b.Find("#one").Fill(b.ctx, "Birch"))
	b.ok(b.Find("#two").Fill(b.ctx, "Larch"))
	for _, ref := range []drover.Locator{paint, sand, first, second} {
		b.ok(ref.Click(b.ctx))
	}
	b.is("hits", `["paint","sand","first","second"]`)
}

// guestList draws 24 of 500 rows, in elements that are keyed by position. It redraws `lag` ms after a scroll.
const guestList = `<div id=pane style="height:300px;overflow:auto"><ul id=rows style="height:20000px;position:relative;margin:0"></ul></div><script>
	var ticked = new Set(), deleted = [], lag = 0, timer
	rows.innerHTML = '<li style="position:absolute;height:40px;width:90%"><input type=checkbox><span> </span> <button>Delete</button></li>'.repeat(24)
	const draw = () => [...rows.children].forEach((li, i) => {
		const n = Math.min(476, Math.max(0, Math.floor(pane.scrollTop / 40) - 5)) + i + 1, [box, name, button] = li.children
		li.style.top = (n - 1) * 40 + 'px', name.firstChild.data = 'Guest ' + n, box.checked = ticked.has(n)
		box.onchange = () => ticked.add(n), button.onclick = () => deleted.push(n)
	})
	pane.onscroll = () => lag ? (clearTimeout(timer), timer = setTimeout(draw, lag)) : draw()
	const rewind = () => (pane.scrollTop = 0, draw(), 0)
	draw()</script>`

func TestAnActionFollowsTheRecordThatItsOwnScrollMoved(t *testing.T) {
	t.Parallel()
	b := open(t, guestList)
	ref := b.refOf("li >> has=Guest 20 >> button")
	b.ok(ref.Click(b.ctx))
	b.ok(ref.Click(b.ctx))
	b.is("rewind()", "0")
	b.ok(b.Find("button").Nth(20).Click(b.ctx))
	b.is("rewind()", "0")
	b.ok(b.Find("li:nth-child(22) input").Check(b.ctx))
	b.is("[deleted, [...ticked]]", "[[20,20,21],[22]]")
}

func TestAPressIsStoppedWhenItsRowIsReusedOnTheWay(t *testing.T) {
	t.Parallel()
	b := open(t, lists+`<ul id=mail style="margin:90px" data-row="<li><b>$0</b> <button id=$0>Delete</button></li>"></ul>
		<script>var hits = []; document.addEventListener('click', e => hits.push(e.target.id), true); draw('mail', ['Ads', 'Tax'])</script>`)
	b.is("mail.onpointerover = () => { mail.onpointerover = null; draw('mail', ['Pay', 'Ads', 'Tax']) }, 0", "0")
	b.fails(b.refOf("#Ads").Click(b.ctx), drover.StaleRef, "another record")
	b.is("mail.onmousedown = () => draw('mail', ['Ads', 'Tax', 'Fee']), 0", "0")
	b.has(b.click("#Tax").Note, "got no click")
	b.is("hits", "[]")
}

func TestVerificationFollowsTheRecord(t *testing.T) {
	t.Parallel()
	b := open(t, `<ul id=list></ul><script>var tasks = ['Mow', 'Rake', 'Sow', 'Weed'], done = new Set(), hides = false, refuses = false
		list.innerHTML = '<li><input type=checkbox><b> </b></li>'.repeat(4)
		const draw = () => {
			const shown = [...tasks.filter(task => !done.has(task)), ...(hides ? [] : done)]
			;[...list.children].forEach((li, i) => {
				if (!shown[i]) return li.remove()
				li.lastChild.firstChild.data = shown[i], li.firstChild.checked = done.has(shown[i])
				li.firstChild.onclick = () => setTimeout(draw, 0, refuses ? tasks.reverse() : done.add(shown[i]))
			})
		}
		draw()</script>`)
	b.ok(b.Find("li >> has=Mow >> input").Check(b.ctx))
	b.is("refuses = true", "true")
	b.fails(b.Find("li >> has=Rake >> input").Check(b.soon), drover.NotApplied)
	b.is("refuses = false, hides = true", "true")
	b.ok(b.Find("li >> has=Sow >> input").Check(b.ctx))
	b.is("[...done]", `["Mow","Sow"]`)
}
