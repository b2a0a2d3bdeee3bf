package conformance_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/drover-browser/drover"
)

// extracted is an extraction's rows, each with its values joined by bars, and how it ended.
type extracted struct {
	drover.ExtractSummary
	rows []string
	err  error
}

func drain(x *drover.Extraction) (got extracted) {
	for row, err := range x.Rows() {
		if got.err = err; err != nil {
			break
		}
		values := make([]string, len(row.Values))
		for i, value := range row.Values {
			if values[i] = "∅"; value != nil {
				values[i] = *value
			}
		}
		got.rows = append(got.rows, strings.Join(values, "|"))
	}
	got.ExtractSummary = x.Summary()
	return got
}

// extracts checks that an extraction is complete and has these rows.
func (b *bed) extracts(x *drover.Extraction, columns string, rows ...string) extracted {
	b.t.Helper()
	got := drain(x)
	b.ok(got.err)
	for i := range max(len(rows), len(got.rows)) {
		if i >= len(rows) || i >= len(got.rows) || rows[i] != got.rows[i] {
			b.t.Fatalf("got %d rows, want %d; from row %d:\n%q\n%q", len(got.rows), len(rows), i,
				got.rows[i:min(i+3, len(got.rows))], rows[i:min(i+3, len(rows))])
		}
	}
	if !got.Complete || strings.Join(got.Columns, "|") != columns {
		b.t.Fatalf("got %+v, want all of %s", got.ExtractSummary, columns)
	}
	return got
}

func series(to int, format string) (rows []string) {
	for i := 1; i <= to; i++ {
		rows = append(rows, strings.ReplaceAll(format, "#", strconv.Itoa(i)))
	}
	return rows
}

func TestExtractReadsRealTables(t *testing.T) {
	t.Parallel()
	b := open(t, `<nav><ul><li><a href=/a>Home</a><li><a href=/b>Shop</a><li><a href=/c>Help</a></ul></nav>
		<table id=sales><thead>
			<tr><th rowspan=2>Region<th colspan=2>Q1<th rowspan=2 hidden>Key<th rowspan=2>Note<th rowspan=2>Note<th rowspan=2>
			<tr><th>Jan<th>Feb
		<tbody><tr><th scope=row rowspan=2>Nörd<td>1<td>-2<td hidden>k<td>two<br>lines<td><a href=/x>link</a><td><input type=checkbox checked>
			<tr><td colspan=2>none<td hidden>k<td><table><tr><td>in<td>ner</table><td><input value=typed><td><img alt=Star src=data:,>
			<tr hidden><td>gone
			<tr><th scope=row>Süd<td>3<td>4<td hidden>k<td><select><option>a<option selected>b</select><td><input type=password value=hunter22>
		<tfoot><tr><th>Total<td>4<td>2</table>
		<div id=split><div><table><thead><tr><th><input type=checkbox><th>A<th>B</table></div>
			<div><table><tr><td><input type=checkbox><td>x<td>y<tr><td><input type=checkbox><td>x<td>y</table></div></div>
		<x-box><template shadowrootmode=open><table><tr><th>Deep<th>Er<tr><td>1 <input type=color><td><input type=color value=#336699></table></template></x-box>
		<iframe src=/inner></iframe>`, "/inner", `<table><tr><th>In<th>Frame<tr><td>3<td>4</table>`)
	none := drover.ExtractOptions{}
	got := b.extracts(b.Extract(b.ctx, none), "Region|Q1 Jan|Q1 Feb|Note|Note 2|column 6",
		"Nörd|1|-2|two\nlines|link|true", "Nörd|none|none|in ner|typed|Star", "Süd|3|4|b|[secret]|∅")
	if len(got.Footer) != 1 || got.Footer[0].Get("Q1 Jan") != "4" || len(got.Others) < 2 {
		t.Fatalf("got %+v", got.ExtractSummary)
	}
	b.extracts(b.Find("#split").Extract(b.ctx, none), "A|B", "x|y", "x|y")
	b.extracts(b.Find("x-box").Extract(b.ctx, none), "Deep|Er", "1|#336699")
	b.extracts(b.Find("iframe >> table").Extract(b.ctx, none), "In|Frame", "3|4")
	if cut := drain(b.Extract(b.ctx, drover.ExtractOptions{MaxRows: 2})); cut.Complete || len(cut.rows) != 2 || cut.err != nil {
		t.Fatalf("got %+v", cut)
	}
	if all := drain(b.Extract(b.ctx, drover.ExtractOptions{MaxRows: 3})); !all.Complete {
		t.Fatalf("got %+v", all)
	}
}

func TestExtractReadsACellAsItIsSeen(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>.spoken{position:absolute;width:1px;height:1px;overflow:hidden} .aside{position:relative;left:-9999em}</style>
		<table><thead><tr><td><label class=spoken for=all>Choose all</label><input id=all type=checkbox><th>Title<th><i style="font-family:Icons">arrow_up</i>Replies<th>Open
		<tbody><tr><td><input type=checkbox><td>First<div class=aside><a href=#>Edit</a></div><td>2<span class=spoken>2 replies</span><td><b class=spoken>Yes</b>
		<tr><td><input type=checkbox><td>Second<td>0<td><span class=spoken><input type=checkbox></span> public</table>`)
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), "Title|Replies|Open", "First|2|Yes", "Second|0|false\npublic")
}

func TestExtractReadsIconsUnderAHeading(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>.icon-tick:before{content:"\\2713"}</style><table><tr><th>Name<th>Default<th>Do<th>
		<tr><td style=font-family:Lexicon>Low<td><div class=inner style=height:9px></div><td><button><i class=icon-tick></i></button><td><i class=icon-tick></i>
		<tr><td>High<td><span class="icon-only icon-tick"></span><td><td></table>`)
	if got := drain(b.Extract(b.ctx, drover.ExtractOptions{})); len(got.rows) != 2 || got.rows[0] != "Low|||" || got.rows[1] != "High|tick||" {
		t.Errorf("got %q", got.rows)
	}
}

func TestExtractPassesOverATableThatOnlyMeasures(t *testing.T) {
	t.Parallel()
	b := open(t, `<div role=grid><table aria-hidden=true style="position:absolute;opacity:0"><tr><th>Name<tr><td>Widest</table>
		<table id=seen><tr><th>Name<tr><td>Oak<tr><td>Elm</table></div>
		<ul style="position:absolute;z-index:999">`+strings.Join(series(50, "<li>A suggestion of many words, #"), "")+`</ul>`)
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), "Name", "Oak", "Elm")
	b.extracts(b.Find("#seen").Extract(b.ctx, drover.ExtractOptions{}), "Name", "Oak", "Elm")
	b.lacks(b.markdown(b.Root(), drover.MarkdownOptions{}), "Widest")
}

func TestExtractFindsTheLastRowOfAListThatShrinksAsItIsScrolled(t *testing.T) {
	t.Parallel()
	// Small steps leave it a row short, and only a jump back has it count again.
	b := open(t, `<div id=pane style="height:200px;overflow:auto;overflow-anchor:none"><ul id=rows style=margin:0></ul></div><script>let was = 0, total = 60, counted
		function draw() {
			const moved = pane.scrollTop - was, from = Math.max(0, (pane.scrollTop / 20 | 0) - 1)
			if (moved) total = (counted ||= moved < -400) ? 60 : 59
			const to = Math.min(total, from + 13)
			was = pane.scrollTop, rows.style.padding = from * 20 + 'px 0 ' + (total - to) * 20 + 'px'
			rows.innerHTML = Array.from({length: to - from}, (_, i) => '<li style=height:20px>Item ' + (from + i + 1)).join('')
		}
		pane.onscroll = draw, draw()</script>`)
	got := drain(b.Find("#rows").Extract(b.ctx, drover.ExtractOptions{}))
	if b.ok(got.err); !slices.Equal(got.rows, series(60, "Item #")) {
		t.Errorf("got %d rows: %+v", len(got.rows), got.ExtractSummary)
	}
}

func TestExtractSaysWhenFurtherColumnsAreInATableBeside(t *testing.T) {
	t.Parallel()
	table := func(id, heading string) string {
		return `<table cellspacing=0 id=` + id + `><tr><th>` + heading + `<tr><td>1<tr><td>2</table>`
	}
	b := open(t, `<div style=display:flex>`+table("frozen", "Name")+table("rest", "Price")+`</div>
		<div style=display:flex>`+table("whole", "Name")+table("copy", "Name")+`</div>`)
	b.has(drain(b.Find("#frozen").Extract(b.ctx, drover.ExtractOptions{})).Stopped, "beside this one: '#rest'")
	b.extracts(b.Find("#whole").Extract(b.ctx, drover.ExtractOptions{}), "Name", "1", "2")
}

func TestExtractTakesNoRowOfTheInterfaceForARecord(t *testing.T) {
	t.Parallel()
	b := open(t, `<table id=more><thead><tr><th>Run<tbody id=runs></table>
		<table id=filters><thead><tr aria-rowindex=1><th>Name<tr><th><input><tbody><tr aria-rowindex=1><td>Oak<tr aria-rowindex=2><td>Elm</table>
		<table id=words><tr><th>Name<tr><td>Oak<tr><td>See more</table>
		<div id=ticks role=grid><div role=row><span role=gridcell><input type=checkbox></span><span role=columnheader>Name</span></div>
		<div role=row><span role=gridcell><input type=checkbox></span><span role=gridcell>Fir</span></div></div>
		<x-grid id=slots><template shadowrootmode=open><div role=grid aria-rowcount=2><slot></slot></div></template>
		<div role=row><b role=columnheader>Name</b></div><div role=row><b role=gridcell>Ash</b></div></x-grid>
		<script>const draw = count => runs.innerHTML = Array.from({length: count}, (_, i) => '<tr><td>Run ' + (i + 1)).join('') +
			(count < 5 ? '<tr><td><button onclick=draw(5)>Load more</button>' : '')
		draw(3)</script>`)
	b.extracts(b.Find("#more").Extract(b.ctx, drover.ExtractOptions{Next: "text=Load more"}), "Run", series(5, "Run #")...)
	for target, row := range map[string]string{"#ticks": "Fir", "#slots >> role=grid": "Ash"} {
		b.extracts(b.Find(target).Extract(b.ctx, drover.ExtractOptions{}), "Name", row)
	}
	b.extracts(b.Find("#words").Extract(b.ctx, drover.ExtractOptions{}), "Name", "Oak", "See more")
	b.extracts(b.Find("#filters").Extract(b.ctx, drover.ExtractOptions{}), "Name", "Oak", "Elm")
}

func TestExtractWaitsForDataOnAPageThatHasOnlyItsMenu(t *testing.T) {
	t.Parallel()
	b := open(t, `<nav><ul><li><a href=#>Home</a><li><a href=#>Table</a><li><a href=#>Help</a></ul></nav>`)
	b.is(`setTimeout(() => document.body.innerHTML += '<table><tr><th>Name<tr><td>Oak<tr><td>Elm</table>', 300), 0`, "0")
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), "Name", "Oak", "Elm")
}

func TestExtractSaysWhenScrollingHasSkippedRows(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>ul { margin: 0; padding-bottom: 2000px } div { height: 200px; overflow: auto }</style><div id=pane><ul id=rows></ul></div><script>
		const draw = from => rows.innerHTML = [1, 2, 3, 4].map(n => '<li>Item ' + (from + n)).join('')
		pane.onscroll = () => pane.scrollTop && draw(96), draw(0)</script>`)
	got := drain(b.Find("#rows").Extract(b.ctx, drover.ExtractOptions{Scroll: true}))
	b.has(got.Stopped, "some may be missing")
}

func TestExtractEndsWhereTheLinkToTheNextPageIsPlainText(t *testing.T) {
	t.Parallel()
	b := open(t, `<table><tr><th>Name<tr><td>Oak<tr><td>Elm</table><a href=/last>Next »</a>`, "/last", `<table><tr><th>Name<tr><td>Fir<tr><td>Ash</table><span>Next »</span>`)
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{Next: "text=Next »"}), "Name", "Oak", "Elm", "Fir", "Ash")
}

func TestExtractLeavesOutAHeaderThatIsRepeatedInPart(t *testing.T) {
	t.Parallel()
	b := open(t, `<table><thead><tr><th>Tools<th>id<th>name<tbody><tr><td>Edit<td>1<td>Ant<tr><th><th>id<th>name<tr><th>Edit<th>2<td>name</table>`)
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), "Tools|id|name", "Edit|1|Ant", "Edit|2|name")
}

func TestExtractInfersTheFieldsOfCards(t *testing.T) {
	t.Parallel()
	card := func(class, name, more string) string {
		return `<div class="` + class + `"><h3><a href="/p/` + name + `">` + name + `</a></h3><p class=price>5 €</p>` +
			more + `<button>Buy</button></div>`
	}
	b := open(t, `<main><h1>Shop</h1><div class=cards>`+card("card", "Ant", "")+
		card("card featured", "Bee", "<span class=badge>New</span>")+card("card", "Cat", "")+`</div></main>`)
	base := strings.TrimSuffix(b.URL(), "/")
	rows := []string{"Ant|" + base + "/p/Ant|5 €|∅", "Bee|" + base + "/p/Bee|5 €|New", "Cat|" + base + "/p/Cat|5 €|∅"}
	got := b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), "title|link|price|badge", rows...)
	b.extracts(b.Find(got.Target).Extract(b.ctx, drover.ExtractOptions{Fields: got.Fields}), "title|link|price|badge", rows...)
	b.extracts(b.Find(".card").Extract(b.ctx, drover.ExtractOptions{Fields: []string{"kind=@class", "name=role=link"}}),
		"kind|name", "card|Ant", "card featured|Bee", "card|Cat")
	mistyped := drover.ExtractOptions{Fields: []string{"name=h3", "cost=.prize"}}
	b.fails(drain(b.Find(".card").Extract(b.ctx, mistyped)).err, drover.NoMatch, `"cost"`)
}

func TestExtractNamesPartsAndPassesOverForms(t *testing.T) {
	t.Parallel()
	line := `<div class=line><label>Show the pages that have this as their #: <input></label></div>`
	change := func(kind, n string) string {
		return strings.ReplaceAll(`<li><div class=`+kind+`><p class=`+kind+`-inner><a class="tw-bold x-entry-title" href=/#>Page #</a></div>
			<span class=entry-authorName>User #</span> <time datetime=2020-01-0#>a while ago</time> <a href=/#/edit>Edit</a>`, "#", n)
	}
	b := open(t, `<form>`+strings.Join(series(5, line), "")+`</form><ul>`+
		change("one", "1")+change("many", "2")+change("one", "3")+`</ul>`)
	base := strings.TrimSuffix(b.URL(), "/")
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), "title|link|name|time|edit link",
		series(3, "Page #|"+base+"/#|User #|2020-01-0#|"+base+"/#/edit")...)
}

func TestExtractWaitsForWhatAPageDrawsLate(t *testing.T) {
	t.Parallel()
	b := open(t, "", "/blank", `<title>Blank</title><h1 id=h></h1><script>setTimeout(() => h.textContent = 'Late', 100)</script>`,
		"/says", `<title>Says</title><h1 id=h>Loading…</h1><script>setTimeout(() => h.textContent = 'Later', 700)</script>`)
	options := drover.ExtractOptions{URLs: []string{"/blank", "/says"}, Fields: []string{"title=title", "heading=h1"}}
	b.extracts(b.Extract(b.ctx, options), "url|title|heading", "/blank|Blank|Late", "/says|Says|Later")
}

// virtualList keeps a ring of elements. Each is moved at once, and filled after delay milliseconds.
// Every tenth record reads as the one before.
const virtualList = `<div id=pane style="height:200px;width:300px;overflow:auto"><div id=room style="position:relative"></div></div><script>
	const query = new URLSearchParams(location.search), ring = []
	const grid = query.has('grid'), delay = +query.get('delay'), total = +query.get('total')
	room.style.cssText += ';height:' + total * 20 + 'px;width:' + (grid ? 1000 : 280) + 'px'
	if (grid) { room.role = 'grid'; room.ariaRowCount = total + +query.get('extra') }
	function draw() {
		const first = Math.floor(pane.scrollTop / 20), left = Math.floor(pane.scrollLeft / 100)
		const across = query.has('wide') ? Math.ceil(pane.clientWidth / 100) + 1 : 4
		for (let i = first; i < Math.min(total, first + 12); i++) {
			const row = ring[i % 12] ??= room.appendChild(document.createElement('div')), n = i % 10 == 9 ? i : i + 1
			row.style.cssText = 'position:absolute;height:20px;width:100%;top:' + i * 20 + 'px'
			let html = '<b>name ' + n + '</b> <i>' + n + '</i>'
			if (grid) {
				row.role = 'row'; row.ariaRowIndex = i + 1; html = ''
				for (let c = left; c < Math.min(10, left + across); c++) html += '<div role=gridcell aria-colindex=' + (c + 1) +
					' style="position:absolute;width:100px;left:' + c * 100 + 'px">' + (i + 1) + '.' + c + '</div>'
			}
			if (row.wants == html) continue
			row.wants = html
			if (delay && row.firstChild) setTimeout(() => row.innerHTML = row.wants, delay); else row.innerHTML = html
		}
	}
	pane.onscroll = draw; new ResizeObserver(draw).observe(pane); draw()
</script>`

func TestExtractScrollsThroughVirtualRowsAndColumns(t *testing.T) {
	t.Parallel()
	listed := func(total int) (rows []string) {
		for i := range total {
			n := map[bool]int{true: i, false: i + 1}[i%10 == 9]
			rows = append(rows, fmt.Sprintf("name %d|%d", n, n))
		}
		return rows
	}
	b := open(t, "", "/list", virtualList)
	show := func(query string) {
		_, err := b.Go(b.ctx, b.site.Add("/list", virtualList)+"?"+query)
		b.ok(err)
	}
	named := drover.ExtractOptions{Fields: []string{"name=b", "n=i"}}
	show("total=200")
	b.is(`pane.scrollTop = 500, draw(), 0`, `0`)
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), "text|text 2", listed(200)...)
	b.is(`pane.scrollTop`, `500`)
	b.extracts(b.Find("#room > div").Extract(b.ctx, named), "name|n", listed(200)...)
	show("total=40&delay=40")
	b.extracts(b.Find("#room > div").Extract(b.ctx, named), "name|n", listed(40)...)
	show("total=15")
	b.extracts(b.Find("#room > div").Extract(b.ctx, named), "name|n", listed(15)...)

	// Only the second grid draws more columns in a wider pane. It is read twice, since it drops them again only a frame later.
	for _, query := range []string{"total=50&grid", "total=50&grid&wide", ""} {
		if query != "" {
			show(query)
		}
		b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), strings.Join(series(10, "column #"), "|"),
			series(50, "#.0|#.1|#.2|#.3|#.4|#.5|#.6|#.7|#.8|#.9")...)
		b.is(`[pane.offsetWidth, pane.scrollLeft, pane.scrollTop]`, `[300,0,0]`)
	}
	show("total=20&grid&extra=7")
	b.fails(drain(b.Extract(b.ctx, drover.ExtractOptions{})).err, drover.StateInvalid, "declares 27 rows, and 20")
}

// measuredTable takes a row to be 20 pixels high until it has had a frame to measure it. Its rows have no numbers,
// and the room for the others is kept by empty cells. With a query its values tick.
const measuredTable = `<div id=pane style="height:300px;overflow:auto;overflow-anchor:none">
	<table style="border-spacing:0"><thead><tr><th>Name<th>Tick<tbody id=rows></table></div><script>
	const heights = Array(80).fill(20), sum = (from, to) => heights.slice(from, to).reduce((a, b) => a + b, 0)
	const room = height => '<tr><td style="padding:0;height:' + height + 'px">'
	let first, end, tick = 0
	function draw() {
		for (first = 0; sum(0, first + 1) <= pane.scrollTop && first < 79; ) first++
		let html = ''
		for (end = first; end < 80 && sum(0, end) < pane.scrollTop + 300; end++)
			html += '<tr style="height:' + (end < 20 ? 20 : 60) + 'px;font-size:9px"><td>Row ' + (end + 1) + '<td>' + tick
		rows.innerHTML = room(sum(0, first)) + html + room(sum(end))
	}
	function measure() {
		const before = sum(0)
		for (let i = first; i < end; i++) heights[i] = i < 20 ? 20 : 60
		if (sum(0) != before) draw()
		requestAnimationFrame(measure)
	}
	pane.onscroll = () => { if (location.search) tick++; draw() }
	draw(); measure()
</script>`

func TestExtractFindsItsPlaceInAListThatMeasuresItsRows(t *testing.T) {
	t.Parallel()
	b := open(t, measuredTable)
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{}), "Name|Tick", series(80, "Row #|0")...)
	_, err := b.Go(b.ctx, b.URL()+"?ticking")
	b.ok(err)
	if got := drain(b.Extract(b.ctx, drover.ExtractOptions{})); !slices.EqualFunc(got.rows, series(80, "Row #|"), strings.HasPrefix) {
		t.Fatalf("got %+v", got)
	}
}

// pagedTable has four pages of three rows. Its query says how Next brings them, and what goes wrong at page 3.
const pagedTable = `<table><thead><tr><th>Name<th>Price<tbody id=rows></table><button id=next>Next</button><script>
	const how = location.search.slice(1), row = n => '<tr><td>Item ' + n + '<td>0'
	let page = 0
	async function turn() {
		if (page == 2 && how == 'stuck') return
		if (page == 2 && how == 'refused') return fetch('/busy')
		if (page == 2 && how == 'login') return location = '/login'
		page = page == 2 && how == 'loop' ? 1 : page + 1
		const numbers = [2, 1, 0].map(back => page * 3 - back)
		next.disabled = page == 4
		if (how == 'more') rows.insertAdjacentHTML('beforeend', numbers.map(row).join(''))
		else if (how == 'gradual' && page > 1)
			numbers.forEach((n, i) => setTimeout(() => rows.rows[i].cells[0].textContent = 'Item ' + n, 30 * (i + 1)))
		else setTimeout(() => rows.innerHTML = numbers.map(row).join(''), how == 'ticking' && page > 1 ? 200 : 0)
	}
	if (how == 'ticking') setInterval(() => [...rows.rows].forEach(tr => tr.cells[1].textContent = Math.random()), 10)
	next.onclick = turn; turn()
</script>`

func TestExtractTurnsPages(t *testing.T) {
	t.Parallel()
	next := drover.ExtractOptions{Next: "#next"}
	paged := func(t *testing.T, how string) *bed {
		t.Parallel()
		b := open(t, "", "/login", `<input type=password>`)
		b.site.HandleFunc("/busy", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) })
		_, err := b.Go(b.ctx, b.site.Add("/paged", pagedTable)+"?"+how)
		b.ok(err)
		return b
	}
	for _, how := range []string{"repaint", "more", "gradual"} {
		t.Run(how, func(t *testing.T) {
			b := paged(t, how)
			first := drain(b.Extract(b.ctx, drover.ExtractOptions{}))
			if first.Complete || !strings.Contains(first.Stopped, "--next 'role=button[name=Next]'") {
				t.Fatalf("got %+v", first)
			}
			if got := b.extracts(b.Extract(b.ctx, next), "Name|Price", series(12, "Item #|0")...); got.Pages != 4 {
				t.Fatalf("got %d pages", got.Pages)
			}
		})
	}
	t.Run("ticking", func(t *testing.T) {
		b := paged(t, "ticking")
		got := drain(b.Extract(b.ctx, next))
		if !got.Complete || !slices.EqualFunc(got.rows, series(12, "Item #|"), strings.HasPrefix) {
			t.Fatalf("got %+v", got)
		}
		b.fails(drain(b.Extract(b.ctx, drover.ExtractOptions{Next: "#nxet"})).err, drover.NoMatch, "#nxet")
	})
	for how, reason := range map[string]string{"stuck": "changed nothing", "loop": "loop", "refused": "429", "login": "login page"} {
		t.Run(how, func(t *testing.T) {
			if how == "refused" {
				needs(t, "network")
			}
			b := paged(t, how)
			ctx := b.ctx
			if how == "stuck" { // only this one waits until its time is up
				ctx = drover.WithSettings(ctx, drover.Settings{Timeout: 5 * time.Second})
			}
			got := drain(b.Extract(ctx, next))
			if got.err == nil || got.Complete || !strings.Contains(got.Stopped, reason) || !slices.Equal(got.rows, series(6, "Item #|0")) {
				t.Fatalf("got %+v", got)
			}
		})
	}
}

func TestExtractSeesTheSignsOfFurtherPages(t *testing.T) {
	t.Parallel()
	b, rows := open(t, ""), `<table><tr><th>Name<th>Price`+strings.Join(series(3, "<tr><td>Item #<td>#"), "")+`</table>`
	for sign, isComplete := range map[string]bool{
		`<select style="display:inline"><option>50</select><small>1-3 <b>of</b> 12</small>`: false, `<p>1–3 / 12`: false, `<p>1 - 3 von 12`: false,
		`<button title="View next 50 messages"></button>`: false, `<button>Show 20 more</button>`: false, `<button>Load older posts</button>`: false,
		`<input type=submit value=" >">`: false, `<p><button class=is-active>1</button><button class=is-active>2</button><button aria-current=page>3</button>`: true,
		`<p><b>1</b> <a href=?2>2</a>`: false, `<ul><li class=active><a href=?1>1</a><li><a href=?2>2</a></ul>`: false,
		`<p><a href=?1>1</a> <a href=?2>2</a> <b>3</b>`: true, `<p><a href=?1>1</a> <a aria-current=page href=?2>2</a>`: true,
		`<table><tr><th>Other<tr><td>A<tr><td>B</table><button>Next</button>`: true,
		`<a href="javascript:{}">next ›</a>`:                                  false, `<button class=next-page></button>`: false,
		`<div><b>Page 1 of 3</b><button></button></div>`: false, `<div><b>Page 3 of 3</b><button></button></div>`: true,
		`<p>Page <select><option>1<option>2</select> of 2`: false, `<p>Page 2 of 2`: true, `<button style=width:600px>More</button>`: false, `<button>More</button>`: true,
		`<div class=pagination><div class=item-active>1</div><div>2</div></div>`: false,
		`<p>1-3 of 3`: true, `<button>Next step</button>`: true,
	} {
		b.is("document.body.innerHTML = "+strconv.Quote("<header>"+sign+"</header>"+rows)+", 0", "0")
		if got := drain(b.Extract(b.ctx, drover.ExtractOptions{})); got.Complete != isComplete || len(got.rows) != 3 {
			t.Errorf("%s: got %+v", sign, got)
		}
	}
}

func TestExtractTurnsThePagesOfAPagerThatHasOnlyNumbers(t *testing.T) {
	t.Parallel()
	b := open(t, `<table><thead><tr><th>Name<th>Price<tbody id=rows></table><ul id=pager></ul><script>function show(page) {
		rows.innerHTML = [2, 1, 0].map(back => '<tr><td>Item ' + (3 * page - back) + '<td>0').join('')
		pager.innerHTML = [1, 2, 3].map(n => '<li><a href=# onclick="return show(' + n + ')"' + (n == page ? ' aria-current=page>' : '>') + n + '</a>').join('')
		return false
	}
	show(1)</script>`)
	_, advice, _ := strings.Cut(drain(b.Extract(b.ctx, drover.ExtractOptions{})).Stopped, "--next ")
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{Next: strings.Trim(advice, "'")}), "Name|Price", series(9, "Item #|0")...)
	b.is("show(1)", "false")
	if got := drain(b.Extract(b.ctx, drover.ExtractOptions{Next: `a[onclick*="2"]:not([aria-current])`})); got.Complete || len(got.rows) != 6 {
		t.Errorf("with a target that turns one page, got %+v", got)
	}
}

func TestExtractFollowsAFeed(t *testing.T) {
	t.Parallel()
	b := open(t, `<ul id=feed></ul><p id=end></p><script>
		const add = () => { for (let i = 0; i < 10; i++) feed.innerHTML += '<li style="height:100px">Post ' + (feed.children.length + 1) }
		new IntersectionObserver(([seen]) => {
			if (!seen.isIntersecting || feed.children.length >= 40) return
			end.textContent = 'Loading…'
			setTimeout(() => { add(); end.textContent = '' }, 200)
		}).observe(end)
		add()
	</script>`)
	if first := drain(b.Extract(b.ctx, drover.ExtractOptions{})); first.Complete || !strings.Contains(first.Stopped, "--scroll") {
		t.Fatalf("got %+v", first)
	}
	b.extracts(b.Extract(b.ctx, drover.ExtractOptions{Scroll: true}), "text", series(40, "Post #")...)
	b.is(`scrollY`, `0`)
}

func TestExtractReadsManyAddresses(t *testing.T) {
	t.Parallel()
	needs(t, "network")
	b := open(t, "", "/login", `<h1>Sign in</h1><input type=password>`)
	var mu sync.Mutex
	var refusedAt, retriedAt time.Time
	b.site.HandleFunc("/doc", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		switch n := r.URL.Query().Get("n"); {
		case n == "3" && refusedAt.IsZero():
			refusedAt = time.Now()
			w.Header().Set("Retry-After", "1")
			http.Error(w, "later", http.StatusTooManyRequests)
		case n == "missing":
			http.Error(w, "no", http.StatusNotFound)
		case n == "private":
			http.Redirect(w, r, "/login", http.StatusFound)
		default:
			if n == "3" {
				retriedAt = time.Now()
			}
			w.Header().Set("Content-Type", "text/html")
			_, _ = fmt.Fprintf(w, "<title>Tab %s</title><h1>Doc %[1]s</h1>", n)
		}
	})
	addresses := slices.Insert(series(6, "/doc?n=#"), 2, "/doc?n=missing", "/doc?n=private")
	got := drain(b.Extract(b.ctx, drover.ExtractOptions{URLs: addresses, Parallel: 2, Fields: []string{"title=title", "heading=h1"}}))
	b.fails(got.err, drover.NavigationFailed, "2 of 8", "404")
	if !slices.Equal(got.rows, series(6, "/doc?n=#|Tab #|Doc #")) || got.Complete ||
		!strings.Contains(got.Failed[1].Reason, "login page") {
		t.Fatalf("got %+v", got)
	}
	if retriedAt.Sub(refusedAt) < time.Second || len(b.Context().Pages()) != 1 {
		t.Fatalf("it asked again after %s, and left %d tabs", retriedAt.Sub(refusedAt), len(b.Context().Pages()))
	}
}
