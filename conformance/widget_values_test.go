package conformance_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/drover-browser/drover"
)

// form fills fields, each given as LABEL=VALUE.
func (b *bed) form(submit string, pairs ...string) error {
	var fields []drover.FormField
	for _, pair := range pairs {
		label, value, _ := strings.Cut(pair, "=")
		fields = append(fields, drover.FormField{Label: label, Value: value})
	}
	_, err := b.FillForm(b.ctx, fields, submit)
	return err
}

func TestFormFindsAFieldByTheCellBeforeIt(t *testing.T) {
	t.Parallel()
	b := open(t, `<form><table><tr><th>Bird<td><input name=a><tr><td>Weight:<td><b><input name=b></b><tr><th>Ring<td><input name=c></table>
		<label>Ring <input name=d></label></form>`)
	b.ok(b.form("", "Bird=Heron", "Weight=2", "Ring=X1"))
	b.is("String(new URLSearchParams(new FormData(document.forms[0])))", `"a=Heron&b=2&c=&d=X1"`)
}

func TestFillingTheFieldOfAListSaysThatItsValuesStay(t *testing.T) {
	t.Parallel()
	b := open(t, `<div style="border:1px solid;display:flex"><span style="background:tan">Oak <i onclick=0>×</i></span><input role=combobox aria-label=Trees></div>
		<input role=combobox aria-label=Town value=Oslo>`)
	ctx, outcome := drover.Record(b.ctx)
	if b.ok(b.Find("label=Town").Clear(ctx)); outcome.Note != "" {
		t.Errorf("a list without chips has the note %q", outcome.Note)
	}
	b.ok(b.Find("label=Trees").Clear(ctx))
	b.has(outcome.Note, "beside the field's values (Oak)")
}

func TestFormSubmitsNothingThatALaterFieldHasReset(t *testing.T) {
	t.Parallel()
	page := clicks + `<form autocomplete=off onsubmit="return false"><div id=early><label>Topic <input name=t></label>
		<label>Kind <select name=k><option><option>Bug</select></label><label><input type=checkbox name=u> Urgent</label>
		<fieldset><legend>Size</legend><label><input type=radio name=s value=1> Small</label><label><input type=radio name=s value=2> Large</label></fieldset></div>
		<select aria-label=Then onchange="({redraw: () => early.innerHTML += '', reload: () => location.reload(),
			hide: () => early.remove()})[value]?.()">
			<option><option>keep<option>redraw<option>reload<option>hide</select><button id=save>Save</button></form>`
	for _, pair := range []string{"Topic=Oak", "Kind=Bug", "Urgent=true", "Size=Large"} {
		for _, then := range []string{"redraw", "reload"} {
			b := open(t, page)
			b.fails(b.form("Save", pair, "Then="+then), drover.NotApplied, "before the form was done")
			b.is("hits.includes('save')", "false")
		}
	}
	b := open(t, page)
	b.fails(b.form("Save", "Kind=Bug", "Size=Small", "Large=true"), drover.NotApplied, `changed it to "Large"`)
	b.fails(b.form("Save", b.refOf("[name=k]").String()+"=Bug", "Then=redraw"), drover.NotApplied, "emptied it")
	b.ok(b.form("Save", "Topic=Oak", "Kind=Bug", "Urgent=true", "Size=Large", "Then=keep"))
	b.ok(b.form("Save", "Topic=Elm", "Kind=Bug", "Then=hide"))
	b.is("hits.filter(id => id == 'save').length", "2")
}

func TestFormFindsAFieldByTheWordsThatAPersonGoesBy(t *testing.T) {
	t.Parallel()
	b := open(t, `<form><label for=a>Code <a href=#lost>Lost it?</a></label><input id=a name=a>
		<fieldset><legend>Notes</legend><textarea name=b></textarea><label><input type=checkbox> Private</label></fieldset>
		<p><input type=checkbox name=c><span>Agree</span></p>
		<div><span>Size</span><div><label><input type=radio name=d value=s> S</label><label><input type=radio name=d value=m> M</label></div></div>
		<div><span>Address</span><div><label>Street <input></label></div></div></form>`)
	b.ok(b.form("", "Code=1", "Notes=2", "Agree=true", "Size=M"))
	b.is("String(new URLSearchParams(new FormData(document.forms[0])))", `"a=1&b=2&c=on&d=m"`)
	b.fails(b.oneLook(func(ctx context.Context) error {
		_, err := b.FillForm(ctx, []drover.FormField{{Label: "Address", Value: "3"}}, "")
		return err
	}), drover.NoMatch)
}

func TestFormOutlastsAPageThatTakesItsValuesAfterAPress(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=start aria-label=Start><button onclick="saved = model">Ok</button>
		<script>var saved, model; onmousedown = () => { setTimeout(() => model = start.value, 30) }</script>`)
	b.ok(b.form("Ok", "Start=Noon"))
	b.is("saved", `"Noon"`)
}

func TestFillEditsTheCellOfAGridThatIsDrawnAnew(t *testing.T) {
	t.Parallel()
	b := open(t, `<div role=grid><table id=cells></table></div><script>var held = ['Ada', 'Bob']
		const draw = () => cells.innerHTML = held.map(name => '<tr><td tabindex=0><b>' + name + '</b><button aria-haspopup=menu></button>').join('')
		cells.onclick = ({target}) => { if (target = target.closest('td:has(b)')) target.innerHTML = '<input>', target.firstChild.focus() }
		cells.onkeydown = ({key, target}) => { if (key == 'Enter') held[target.closest('tr').rowIndex] = target.value, draw() }
		draw()</script>`)
	b.ok(b.Find("text=Bob").Fill(b.ctx, "Rob"))
	b.is("held", `["Ada","Rob"]`)
}

func TestADateIsTakenByAFieldThatWaitsForTab(t *testing.T) {
	t.Parallel()
	b := open(t, `<input aria-label=Due onkeydown="if (event.key == 'Tab') due = value"><input aria-label=Name onkeydown="due = 'a key'">`)
	b.ok(b.form("", "Due=2031-03-09", "Name=Ada"))
	b.is("due", `"2031-03-09"`)
}

func TestFormWaitsForAValueThatComesBackFromAStore(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=it aria-label=Title onblur="const sent = value; value = 'old'; setTimeout(() => value = sent, 100)">`)
	b.ok(b.form("", "Title=New"))
	b.is("it.value", `"New"`)
}

func TestFormSubmitsNoFieldThatWasDrawnAnewAndEmpty(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<div id=it><p><label>Level <input></label></p></div><button id=save>Save</button>
		<script>it.addEventListener('focusout', () => queueMicrotask(() => it.innerHTML = '<p><label>Level <input></label></p>'))</script>`)
	b.fails(b.form("Save", "Level=Bogus"), drover.NotApplied, "emptied it")
	b.is("hits", "[]")
}

func TestAThumbIsNotMovedPastTheOther(t *testing.T) {
	t.Parallel()
	thumb := `<b role=slider tabindex=0 aria-label=%s aria-valuenow=%d onkeydown="ariaValueNow = +ariaValueNow + (event.key == 'ArrowRight' ? 1 : -1)">o</b>`
	b := open(t, fmt.Sprintf("<p>"+thumb+thumb+"<p>"+thumb, "From", 3, "To", 5, "Alone", 3))
	b.fails(b.Find("label=From").Fill(b.ctx, "7"), drover.NotApplied, "other thumb stands at 5")
	b.ok(b.form("", "To=8", "From=7", "Alone=9"))
}

func TestFillPicksADayInACalendarThatKeepsItsNeighboursBesideIt(t *testing.T) {
	t.Parallel()
	b := open(t, `<div id=it style=width:300px><b>March 2031</b><div id=months style="display:flex;overflow:auto"></div></div><script>var held
		for (const month of [2, 3, 4]) months.innerHTML += '<div style="flex:0 0 300px">' +
			Array.from({length: 28}, (_, i) => '<button onclick="ariaPressed = true, held = ' + month + '">' + (i + 1) + '</button>').join('') + '</div>'
		months.scrollLeft = 300</script>`)
	b.ok(b.Find("#it").Fill(b.ctx, "2031-03-09"))
	b.is("held", "3")
}

func TestFormSubmitsNoTagThatWasOnlyTyped(t *testing.T) {
	t.Parallel()
	tags := `<div style="border:1px solid;display:flex"><span style="background:tan">Oak <i onclick=0>×</i></span>`
	b := open(t, clicks+tags+`<input aria-label=Trees style=border:0></div>`+tags+`<input aria-label=Woods style=border:0
		onblur="this.before(previousSibling.cloneNode(true)), previousSibling.firstChild.data = value, value = ''"></div><button id=save>Save</button>`)
	b.fails(b.form("Save", "Trees=Elm"), drover.NotApplied, "beside the field's values (Oak)")
	b.is("hits", "[]")
	b.ok(b.form("Save", "Woods=Elm"))
	b.is("hits", `["save"]`)
}

func TestFormSubmitsByTheLinkOfAModalBeforeAButtonBehindIt(t *testing.T) {
	t.Parallel()
	b := open(t, clicks+`<button id=behind>Save</button><button>Send</button><div style="position:fixed;inset:0">
		<div role=dialog aria-modal=true><input aria-label=Name><a id=inside href=#x>Save</a></div></div>`)
	b.ok(b.form("Save", "Name=Ada"))
	b.is("hits", `["inside"]`)
	b.fails(b.oneLook(func(ctx context.Context) error { _, err := b.FillForm(ctx, nil, "Send"); return err }), drover.NotActionable, "covered")
}

func TestTheValueOfASwitchIsItsState(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=off type=checkbox role=switch><p id=drawn role=switch aria-checked=true>Wifi</p><input id=own type=checkbox value=7>`)
	for target, want := range map[string]string{"#off": "false", "#drawn": "true", "#own": "7"} {
		b.reads(target, want)
	}
}

func TestFillMovesASlider(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>[role=slider] { width: 20px; height: 20px; background: tan }</style><script>var held = {}
		function slider(name, now, max, step, keys = {ArrowRight: 1, ArrowLeft: -1, PageUp: 10, PageDown: -10}) {
			const el = Object.assign(document.createElement('div'), {role: 'slider', tabIndex: 0, ariaLabel: name, ariaValueMin: 0, ariaValueMax: max, ariaValueNow: now})
			el.onkeydown = e => { if (keys[e.key]) el.ariaValueNow = held[name] = now = Math.min(max, Math.max(0, now + keys[e.key] * step)); return false }
			document.body.append(el)
		}</script><body><span style="display:block;width:20px;height:20px;background:tan"><input type=range aria-label=Kept
			style="position:absolute;clip:rect(0 0 0 0)" oninput="held.Kept = +value"></span>
		<script>slider('Price', 5, 500, 5), slider('Mirrored', 2, 9, 1, {ArrowRight: -1, ArrowLeft: 1})</script>`)
	b.ok(b.form("", "Price=335", "Mirrored=4", "Kept=70"))
	b.is("held", `{"Price":335,"Mirrored":4,"Kept":70}`)
	price := b.Find("label=Price")
	b.fails(price.Fill(b.ctx, "337"), drover.NotApplied, "not to 337")
	b.fails(price.Fill(b.ctx, "600"), drover.NotApplied, "from 0 to 500")
	b.fails(price.Fill(b.ctx, "much"), drover.InvalidArgument, "takes a number")
	b.reads("label=Price", "335")
}

func TestADrawnSliderTakesItsValueFromKeys(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>div { width: 20px; height: 20px; background: tan }</style><script>var saved = {}</script>
		<div onclick="saved.clicked = true"><input type=range max=100000 aria-label=Budget style="position:absolute;clip:rect(0 0 0 0)" onkeyup="saved.Budget = +value"></div>
		<p role=slider aria-label=Inner aria-valuenow=1 onkeydown="saved.Inner = ariaValueNow = +ariaValueNow + (event.key == 'ArrowRight' ? 1 : -1)"><b tabindex=0>|</b>`)
	b.ok(b.form("", "Budget=73211", "Inner=4"))
	b.ok(b.Find("label=Budget").Click(b.ctx))
	b.is("saved", `{"Budget":73211,"Inner":4,"clicked":true}`)
}

func TestANumberPastItsBoundsIsJudgedOnceItIsLeft(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=clamps type=number max=50 onblur="value = Math.min(value, max)"><input id=marks type=number min=1>
		<input id=date value=2031-01-01 onblur="value = defaultValue">
		<p><input id=steps onblur="value = Math.min(value, 50)"><button>+</button><button>-</button></p>
		<p><input id=keypad type=tel inputmode=decimal onblur="value = Math.min(value, 50)"><button>+</button><button>-</button></p>`)
	for _, field := range []string{"#clamps", "#steps", "#keypad"} {
		b.fails(b.Find(field).Fill(b.ctx, "99"), drover.NotApplied, `changed it to "50"`)
	}
	b.fails(b.Find("#date").Fill(b.ctx, "2031-02-31"), drover.NotApplied, `changed it to "2031-01-01"`)
	ctx, outcome := drover.Record(b.ctx)
	b.ok(b.Find("#marks").Fill(ctx, "0"))
	b.has(outcome.Note, "as invalid")
}

func TestFillIsHeardByAPageThatListensForKeys(t *testing.T) {
	t.Parallel()
	b := open(t, `<input onkeyup="heard.push(value)"><script>var heard = []</script>`)
	b.ok(b.Find("input").Fill(b.ctx, "Bee"))
	b.is("heard", `["Bee"]`)
}

func TestFormSaysThatATextFieldKeptOnlyItsLastValue(t *testing.T) {
	t.Parallel()
	b := open(t, `<input aria-label=Tags>`)
	ctx, outcome := drover.Record(b.ctx)
	b.ok(errorOf(b.FillForm(ctx, []drover.FormField{{Label: "Tags", Value: "red"}, {Label: "Tags", Value: "blue"}}, "")))
	b.has(outcome.Note, "only the last")
}

func TestFillTakesACodeWhoseBoxesAreDrawnForOneField(t *testing.T) {
	t.Parallel()
	b := open(t, `<div style="height:30px;background:tan"><input id=it autocomplete=one-time-code
		style="all:unset;position:absolute;width:1px;height:1px;opacity:0;pointer-events:none;clip-path:inset(50%)"></div>`)
	b.ok(b.Find("#it").Fill(b.ctx, "493817"))
	b.is("it.value == 493817", "true")
}

func TestFillTypesADateIntoItsSegments(t *testing.T) {
	t.Parallel()
	b := open(t, `<div role=group aria-label=Due id=due><span aria-label=Day>dd</span>.<span aria-label=Month>mm</span>.<span aria-label=Year>yyyy</span></div>
		<p><label for=hour>At</label> <span><input id=hour maxlength=2 size=2>:<input id=minute maxlength=2 size=2></span></p><script>var held = {}
		for (const part of due.children) {
			let typed = ''
			Object.assign(part, {role: 'spinbutton', tabIndex: 0, onfocus: () => typed = ''})
			part.onkeydown = e => {
				if (!/^\d$/.test(e.key)) return
				part.ariaValueNow = held[part.ariaLabel] = +(part.textContent = typed += e.key)
				if (typed.length == (part.ariaLabel == 'Year' ? 4 : 2)) part.nextElementSibling?.focus()
			}
		}</script>`)
	due := b.Find("label=Due")
	b.reads("label=Due", "")
	b.ok(due.Fill(b.ctx, "2031-03-09"))
	b.is("[held.Year, held.Month, held.Day]", "[2031,3,9]")
	b.ok(b.form("", "Due=24.12.2030", "At=14:05"))
	b.is("[held.Year, held.Month, held.Day, hour.value, minute.value]", `[2030,12,24,"14","05"]`)
	b.reads("label=Due", "24.12.2030")
	b.reads("label=At", "14:05")
	b.fails(due.Fill(b.ctx, "31.02.2031"), drover.NotApplied, "no such day")
	b.fails(due.Fill(b.ctx, "03.2031"), drover.InvalidArgument, "3 parts")
}

// calendar has month(), the markup of the month `shown`, and turn(target, chosen), which answers a click in it. No 13th can be chosen.
const calendar = `<script>var shown = new Date(2030, 10)
	function month() {
		const days = Array.from({length: 42}, (_, i) => new Date(shown.getFullYear(), shown.getMonth(), i + 1 - shown.getDay()))
		return '<button aria-label=Previous>‹</button> ' + shown.toLocaleString('en', {month: 'long', year: 'numeric'}) + ' <button aria-label=Next>›</button>' +
			'<div style="display:grid;grid-template-columns:repeat(7,30px)">' + days.map(day => '<button value=' + day.toLocaleDateString('sv') +
			(day.getDate() == 13 ? ' disabled' : '') + (day.toLocaleDateString('sv') == window.held ? ' aria-pressed=true>' : '>') + day.getDate() + '</button>').join('') + '</div>'
	}
	function turn(target, chosen) {
		if (target.value) return chosen(target.value)
		if (target.ariaLabel) shown.setMonth(shown.getMonth() + (target.ariaLabel == 'Next' ? 1 : -1)), target.parentNode.innerHTML = month()
	}</script>`

func TestFillPicksADayInACalendar(t *testing.T) {
	t.Parallel()
	b := open(t, layers+calendar+`<input id=it aria-label=Due readonly style="cursor:pointer"
		onclick="show(it, month(), (_, target) => turn(target, day => { held = day, it.value = day.split('-').reverse().join('/'), shut() }))">`)
	due := b.Find("label=Due")
	b.ok(due.Fill(b.ctx, "2031-01-30"))
	b.is("[held, !window.layer]", `["2031-01-30",true]`)
	b.ok(b.form("", "Due=2 December 2030"))
	b.reads("label=Due", "02/12/2030")
	b.fails(due.Fill(b.ctx, "2030-12-13"), drover.NotActionable, "does not offer")
	b.is("[held, !window.layer]", `["2030-12-02",true]`)
}

func TestFillPicksADayInACalendarThatStandsInThePage(t *testing.T) {
	t.Parallel()
	b := open(t, calendar+`<div id=it onclick="turn(event.target, day => { if (!deaf) held = held == day ? null : day; it.innerHTML = month() })"></div>
		<script>var held, deaf = false; it.innerHTML = month()</script>`)
	for range 2 {
		b.ok(b.Find("#it").Fill(b.ctx, "2030-12-02"))
		b.is("held", `"2030-12-02"`)
	}
	b.is("deaf = true", "true")
	b.fails(b.Find("#it").Fill(b.soon, "2030-12-03"), drover.NotApplied, "does not mark it")
}

func TestDatesAndTimesThatThePageTakesLater(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div><input id=left onblur="held.left = value = value.replace(/\b\d\b/g, '0$&')">
		<span id=time><input maxlength=2 size=2 onblur="held.hour = value">:<input maxlength=2 size=2 onblur="held.minute = value"></span>
		<p><input id=beside role=combobox aria-haspopup=dialog aria-expanded=false aria-label=Day oninput="show(this, '<p>A calendar')">
		<p><input id=at role=combobox aria-expanded=false aria-label=At onblur="held.at = value; shut()"
			onclick="show(this, options(['09:00', '10:00']), name => { held.picked = at.value = name; shut() })"></div><script>held = {}
		beside.onkeydown = e => { if (e.key == 'Escape') beside.value = '' }
		onmousedown = e => { if (opener == beside && e.target != beside) held.beside = beside.value, shut() }</script>`)
	b.ok(b.Find("#left").Fill(b.ctx, "3/4/2031"))
	b.is("[held.left, document.activeElement.id]", `["03/04/2031","left"]`)
	b.ok(b.Find("#time").Fill(b.ctx, "14:05"))
	b.is("[held.hour, held.minute]", `["14","05"]`)
	b.ok(b.form("", "Day=3/4/2031", "At=10:00"))
	b.is("[held.beside, held.picked]", `["3/4/2031","10:00"]`)
	b.ok(b.form("", "At=10:20"))
	b.is("[held.at, !window.layer]", `["10:20",true]`)
}

func TestFillEditsATextInPlace(t *testing.T) {
	t.Parallel()
	b := open(t, `<div id=it tabindex=0 style="cursor:text"><span>Untitled</span></div><p tabindex=0>Fixed</p><script>var held
		it.onfocus = () => {
			it.innerHTML = '<input value=' + it.textContent + '>'
			it.firstChild.focus()
			it.firstChild.onkeydown = e => { if (e.key == 'Enter') it.textContent = held = e.target.value }
		}</script>`)
	b.ok(b.Text("Untitled").Fill(b.ctx, "Plans"))
	b.is("held", `"Plans"`)
	b.fails(b.Text("Fixed").Fill(b.brief, "Plans"), drover.NotActionable, "not a text field")
}

func TestFormSetsControlsThatAreDrawnInTwoPlaces(t *testing.T) {
	t.Parallel()
	b := open(t, `<button id=alerts role=switch aria-checked=false style="position:absolute;clip:rect(0 0 0 0)" onclick="ariaChecked = true"></button><label for=alerts>Alerts</label>
		<div><span id=thumb role=slider tabindex=0 aria-label=Gain aria-valuenow=2 onkeydown="if (event.key == 'ArrowRight') number.value = ariaValueNow = +ariaValueNow + 1">|</span>
		<input id=number type=number aria-label=Gain value=2></div>`)
	b.ok(b.form("", "Alerts=true", "Gain=4"))
	b.is("[alerts.ariaChecked, number.value]", `["true","4"]`)
}

func TestARowHoldsWhatItsSlotsShow(t *testing.T) {
	t.Parallel()
	b := open(t, `<div id=host><p slot=a>Ada <input type=checkbox></p><p slot=b>Bob <input type=checkbox id=bob></p></div>
		<script>host.attachShadow({mode: 'open'}).innerHTML = '<ul><li><slot name=a></slot><li><slot name=b></slot></ul>'</script>`)
	b.ok(b.Find("li >> has=Bob >> role=checkbox").Check(b.ctx))
	b.is("document.querySelector(':checked').id", `"bob"`)
}

func TestFillSpreadsACodeOverItsBoxes(t *testing.T) {
	t.Parallel()
	b := open(t, `<div id=code oninput="if (event.target.value) event.target.nextSibling?.focus()">`+strings.Repeat(`<input maxlength=1 size=1>`, 4)+`</div>`)
	const boxes = "[...code.children].map(box => box.value).join()"
	b.ok(b.Find("#code").Fill(b.ctx, "12-34"))
	b.is(boxes, `"1,2,3,4"`)
	b.ok(b.Find("input").Nth(0).Fill(b.ctx, "9076"))
	b.is(boxes, `"9,0,7,6"`)
	b.is("for (const box of code.children) box.removeAttribute('maxlength'); 0", "0")
	b.ok(b.Find("#code").Fill(b.ctx, "5521"))
	b.is(boxes, `"5,5,2,1"`)
	b.is("for (const box of code.children) box.maxLength = 1; 0", "0")
	b.fails(b.Find("#code").Fill(b.ctx, "12345"), drover.NotApplied, "4 boxes")
}

func TestFillAndSelectEditAGridsCell(t *testing.T) {
	t.Parallel()
	b := open(t, `<table role=grid><tr><td role=gridcell id=who>Ada<td role=gridcell id=town>Oslo<td role=gridcell id=age>36<td role=gridcell id=key aria-readonly=true>7</table>
		<script>var held = {}
		ondblclick = ({target: cell}) => {
			const old = cell.textContent, end = value => cell.textContent = held[cell.id] = cell == age && isNaN(value) ? old : value
			cell.innerHTML = cell == town ? '<select><option>Oslo<option>Lima</select>' : '<input value=' + old + '>'
			const editor = cell.firstChild
			editor.focus()
			if (cell == town) editor.onchange = () => end(editor.value)
			else editor.onkeydown = e => { if (e.key == 'Enter') end(editor.value) }
		}</script>`)
	b.ok(doubleClicking(func() error { return b.Find("#who").Fill(b.ctx, "Grace") }))
	b.ok(doubleClicking(func() error { return b.Find("#town").Select(b.ctx, "Lima") }))
	b.is("held", `{"who":"Grace","town":"Lima"}`)
	b.reads("#who", "Grace")
	b.fails(doubleClicking(func() error { return b.Find("#age").Fill(b.soon, "old") }), drover.NotApplied, `shows "36"`)
	b.fails(b.Find("#key").Fill(b.brief, "8"), drover.NotActionable, "readonly")
}

func TestFormSubmitsOnlyWhatTheAppTook(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<input id=qty aria-label=Qty onblur="held = value = Math.min(10, value)"> <input aria-label=Price onblur="value = Number(value).toFixed(2)">
		<input id=steps role=spinbutton onblur="value = Math.min(10, value)">
		<p><input id=day aria-label=Day onfocus="if (!window.layer) show(day, '<p>A calendar')"><br><button onclick="saved.push(held)">Save</button><script>var saved = []</script>`)
	b.fails(b.form("Save", "Qty=50"), drover.NotApplied, `changed it to "10"`)
	b.fails(b.Find("#steps").Fill(b.ctx, "50"), drover.NotApplied, `changed it to "10"`)
	b.ok(b.form("Save", "Qty=5", "Price=3", "Day=2031-03-09"))
	b.is("[saved, !window.layer]", "[[5],true]")
}

// The editor follows the selection in its own time, and takes no text that is put over a selection into its model.
func TestFillReachesARichEditorsModel(t *testing.T) {
	t.Parallel()
	b := open(t, `<div id=it contenteditable><p>Old words</p><p>More old words</p></div><script>var model = '', over
		it.onbeforeinput = e => { over = e.inputType == 'insertText' && !getSelection().isCollapsed || over && e.inputType != 'deleteContentBackward' }
		it.oninput = () => { if (!over) model = it.innerText.trim().split(/\n+/).join('|').replaceAll('\u00a0', ' ') }</script>`)
	it := b.Find("#it")
	b.ok(it.Fill(b.ctx, "One cat.\nTwo dogs."))
	b.is("model", `"One cat.|Two dogs."`)
	b.ok(it.Fill(b.ctx, "hens", drover.Replace("dogs")))
	b.is("model", `"One cat.|Two hens."`)
	b.fails(it.Fill(b.ctx, "x", drover.Replace(".")), drover.Ambiguous, "2 times")
	b.fails(it.Fill(b.brief, "x", drover.Replace("dogs")), drover.NoMatch)
	_, err := it.SelectText(b.ctx, "cat")
	b.ok(err)
	b.is("getSelection().toString()", `"cat"`)
	b.is("document.onselectionchange = () => getSelection().isCollapsed || getSelection().collapseToEnd(), 0", "0")
	_, err = it.SelectText(b.soon, "hens")
	b.fails(err, drover.NotApplied, "stay selected")
}

func TestFillGivesAnEditorItsLinesAsAPaste(t *testing.T) {
	t.Parallel()
	b := open(t, `<div id=catcher contenteditable style="position:fixed;left:-99px;width:9px"></div><script>var model = {}, sent = false
		const draw = (el, text) => el.innerHTML = (model[el.id] = text.trim().split(/\n+/)).map(line => '<p>' + line).join('')
		onkeydown = e => { sent ||= e.key == 'Enter' }</script>
		<div id=own contenteditable onpaste="draw(this, event.clipboardData.getData('text/plain')); return false"></div>
		<div id=caught contenteditable onpaste="catcher.focus(), setTimeout(() => draw(this, catcher.innerText))"></div>
		<div id=marked contenteditable onpaste="draw(this, event.clipboardData.getData('text/plain').replaceAll('*', '')); return false"></div>
		<div id=plain contenteditable></div>`)
	for _, target := range []string{"#own", "#caught", "#marked", "#plain"} {
		b.ok(b.Find(target).Fill(b.ctx, "One *cat*.\r\nTwo dogs."))
		b.reads(target, "One *cat*.\nTwo dogs.")
	}
	b.is("[model.own, model.caught, sent]", `[["One *cat*.","Two dogs."],["One *cat*.","Two dogs."],false]`)
}

func TestCheckABoxWhosePageCancelsTheClick(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=it type=checkbox aria-checked=false onclick="ariaChecked = ariaChecked == 'false'; return false">`)
	b.ok(b.Find("#it").Check(b.ctx))
	b.ok(b.Find("#it").Check(b.ctx))
	b.is("it.ariaChecked", `"true"`)
}
