package conformance_test

import (
	"context"
	"testing"
	"time"

	"github.com/drover-browser/drover"
)

// layers has show(el, html), which draws a layer under an element, and shut(). Escape shuts it too. The app's state is `held`.
const layers = `<style>.box { border: 1px solid; width: 260px; min-height: 28px; cursor: pointer } .box input { border: 0; width: 60px }
	.chip { background: tan; padding: 2px; margin: 2px } #layer { position: absolute; background: white; min-width: 200px; min-height: 70px }</style>
	<script>var held, opener
	const trees = ['Ash', 'Elm', 'Fir', 'Oak', 'Oak Apple']
	const options = (names, marked = []) => names.map(n => '<div role=option aria-selected=' + marked.includes(n) + '>' + n + '</div>').join('')
	const shut = () => { window.layer?.remove(); if (opener?.ariaExpanded) opener.ariaExpanded = false }
	function show(el, html, onclick) {
		shut(), opener = el
		if (el.ariaExpanded) el.ariaExpanded = true
		const made = Object.assign(document.createElement('div'), {id: 'layer', innerHTML: html}), {left, bottom} = (el.closest('.box') ?? el).getBoundingClientRect()
		Object.assign(made.style, {left: left + 'px', top: bottom + scrollY + 'px'})
		made.onmousedown = () => false, made.onclick = e => onclick(e.target.textContent, e.target)
		document.body.append(made)
	}
	const toggle = name => held = held.includes(name) ? held.filter(n => n != name) : [...held, name].sort()
	onkeydown = e => { if (e.key == 'Escape') shut() }</script>`

// reads checks what value reads of a control.
func (b *bed) reads(target, want string) {
	b.t.Helper()
	got, err := b.Find(target).Value(b.ctx)
	if b.ok(err); got.Value != want {
		b.t.Fatalf("%s holds %q, want %q", target, got.Value, want)
	}
}

func TestSelectReplacesTheValuesOfAListThatTakesSeveral(t *testing.T) {
	t.Parallel()
	const marking = `<div id=it class=box role=combobox aria-label=Trees aria-expanded=false tabindex=0></div><script>
		const list = () => show(it, '<div role=listbox aria-multiselectable=true>' + options(trees, held) + '</div>', name => { toggle(name), draw(), list() })
		it.onclick = list</script>`
	for name, page := range map[string]struct{ html, value string }{
		"marks and a list of names": {marking + `<script>const draw = () => it.textContent = held.join(', ')</script>`, "Elm, Oak"},
		"marks and a count":         {marking + `<script>const draw = () => it.textContent = held.length ? held.length + ' selected' : ''</script>`, "2 selected"},
		"marks and a bare number":   {marking + `<script>const draw = () => it.innerHTML = held.length ? '<span class=chip>' + held.length + '</span>' : ''</script>`, "2"},
		"chips whose options are no longer listed": {`<div class=box><span id=chips></span><input id=it role=combobox aria-label=Trees aria-expanded=false></div><script>
			const draw = () => chips.innerHTML = held.map(n => '<span class=chip><span>' + n + '</span><button aria-label=Remove value="' + n + '">×</button></span>').join('')
			const list = () => show(it, options(trees.filter(n => n.includes(it.value) && !held.includes(n))), name => { toggle(name), it.value = '', draw(), shut() })
			chips.onclick = e => { if (e.target.value) toggle(e.target.value), draw() }
			it.onclick = it.oninput = list</script>`, "Elm,Oak"},
		"a listbox that adds with a key held": {`<div id=it role=listbox aria-label=Trees aria-multiselectable=true tabindex=0></div><script>
			const draw = () => it.innerHTML = options(trees, held)
			it.onclick = e => { e.ctrlKey || e.metaKey ? toggle(e.target.textContent) : held = [e.target.textContent]; draw() }</script>`, "Elm,Oak"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t, layers+page.html+`<script>held = ['Ash', 'Elm'], draw()</script>`)
			it := b.Find("label=Trees")
			for range 2 {
				b.ok(it.Select(b.ctx, "Elm", "Oak"))
				b.is("[held, !window.layer]", `[["Elm","Oak"],true]`)
			}
			b.reads("label=Trees", page.value)
			b.ok(it.SelectNone(b.ctx))
			b.is("held", "[]")
		})
	}
}

func TestSelectGoesByTheNativeListInsideADrawnOne(t *testing.T) {
	t.Parallel()
	// Its first option is marked because the keys are on it.
	b := open(t, layers+`<div id=it class=box role=combobox aria-expanded=false><select id=own multiple hidden></select><span id=chips></span><input>
		<div id=list role=listbox aria-multiselectable=true hidden></div></div><script>held = ['Oak']
		function draw() {
			own.innerHTML = held.map(n => '<option selected>' + n).join('')
			chips.innerHTML = held.map(n => '<span class=chip>' + n + '<i class=remove data-name="' + n + '">×</i></span>').join('')
			const offered = trees.filter(n => !held.includes(n))
			list.innerHTML = options(offered, offered.slice(0, 1))
		}
		const opened = is => { list.hidden = !is, it.ariaExpanded = is }
		it.onclick = ({target}) => { if (target.role == 'option' || target.dataset.name) toggle(target.dataset.name ?? target.textContent), draw(); opened(true) }
		onkeydown = () => opened(false), draw()</script>`)
	b.ok(b.Find("#it").Select(b.ctx, "Ash"))
	b.is("held", `["Ash"]`)
}

func TestSelectConfirmsAListThatHasAnOKButton(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div id=it class=box role=combobox aria-expanded=false tabindex=0>Elm</div><script>let marked
		it.onclick = () => show(it, trees.map(n => '<div role=radio aria-checked=' + (n == marked) + '>' + n + '</div>').join('') + '<button>OK</button>', name => {
			if (name == 'OK') it.textContent = held = marked, shut()
			else marked = name, it.onclick()
		})</script>`)
	b.ok(b.Find("#it").Select(b.ctx, "Oak"))
	b.is("held", `"Oak"`)
}

func TestSelectAddsATagThatItsListOnlyHighlights(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<select id=own multiple hidden></select><div class=box><input id=it role=combobox aria-expanded=false></div><script>
		it.oninput = () => show(it, '<div role=listbox aria-multiselectable=true>' + options([it.value], [it.value]) + '</div>', name => {
			own.add(new Option(name, name, true, true)), it.value = '', shut()
			it.insertAdjacentHTML('beforebegin', '<span class=chip>' + name + '</span>')
		})</script>`)
	b.ok(b.Find("#it").Select(b.ctx, "Yew"))
	b.is("own.value", `"Yew"`)
}

func TestSelectInAListThatIsDrawnForAHiddenOneWithoutRoles(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<label for=it>Wood</label><select tabindex=-1 style=display:none><option>Elm</select>
		<div class=box><span id=shown>Elm</span><input id=it type=text autocomplete=new-password
		onclick="show(this, options(trees), name => { shown.textContent = held = name, shut() })"></div>`)
	b.ok(b.form("", "Wood=Fir"))
	b.is("held", `"Fir"`)
	b.lacks(b.snap(), "secret")
}

func TestTagsThatStandBeforeTheirFieldAreItsValue(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div class=box style=display:flex><div role=listbox style=display:flex><b role=option class=chip>Oak</b><b role=option class=chip>Elm</b></div>
		<input role=combobox aria-label=Trees aria-expanded=false></div>`)
	b.reads("label=Trees", "Oak,Elm")
}

func TestSelectReplacesTheTicksOfACombobox(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div id=it class=box role=combobox aria-expanded=false tabindex=0>Ash, Elm</div><script>held = ['Ash', 'Elm']
		it.onclick = () => show(it, trees.map(n => '<div role=menuitemcheckbox aria-checked=' + held.includes(n) + '>' + n + '</div>').join(''),
			name => { toggle(name), it.textContent = held.join(', '), it.onclick() })</script>`)
	b.ok(b.Find("#it").Select(b.ctx, "Elm"))
	b.is("held", `["Elm"]`)
}

func TestSelectDoesNotCallAListEmptyThatHidesItsCountWhileInUse(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div id=it class=box role=combobox aria-expanded=false tabindex=0 onfocus="textContent = ''" onblur="textContent = '2 Items'">2 Items</div>`)
	ctx := drover.WithSettings(b.ctx, drover.Settings{Timeout: 3 * time.Second})
	b.fails(b.Find("#it").SelectNone(ctx), drover.NotApplied, `still shows "2 Items"`)
}

func TestSelectInListsThatBendTheirRoles(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<style>.entry.on { cursor: pointer }</style>
		<input id=plain readonly value=Elm style=cursor:pointer onclick="show(this, trees.map(n => '<div class=&quot;entry' + (n == value ? ' on' : '') + '&quot;>' + n + '</div>').join(''), n => { value = n, shut() })">
		<input id=field role=listbox aria-expanded=false aria-label=Wood value=Elm onfocus="show(this, options(trees), n => { value = held = n, shut() })">`)
	b.ok(b.Find("#plain").Select(b.ctx, "Fir"))
	b.is("plain.value", `"Fir"`)
	b.has(b.snap(), `listbox "Wood" value="Elm"`)
	b.ok(b.form("", "Wood=Oak"))
	b.is("held", `"Oak"`)
	b.has(b.recording(func(ctx context.Context) error { return b.Find("#field").Fill(ctx, "Ash") }).Note, "select chooses an option")
}

func TestSelectInAListOfAnyBuild(t *testing.T) {
	t.Parallel()
	const pick = `<script>const pick = (el, face) => show(el, options(trees), name => { held = face.textContent = name; shut() })</script>`
	for name, page := range map[string]struct{ target, html string }{
		"options that a server sends": {"label=Tree", `<input id=it role=combobox aria-label=Tree aria-expanded=false><script>
			it.oninput = () => { clearTimeout(window.wait); wait = setTimeout(async () => {
				await fetch('/slow?ms=50')
				show(it, options(trees.filter(n => n.includes(it.value))), name => { held = it.value = name; shut() })
			}, 80) }</script>`},
		"a virtual list with a copy for screen readers": {"label=Tree", `<div class=box onclick="list()"><span id=face></span>
			<input id=it role=combobox aria-label=Tree aria-controls=copy aria-expanded=false readonly style="opacity:0"></div><script>
			const all = Array.from({length: 400}, (_, i) => i == 310 ? 'Oak' : (i < 310 ? 'Ash ' : 'Yew ') + i)
			const list = () => {
				show(it, '<div id=copy role=listbox style="height:0;width:0;overflow:hidden">' + options(all.slice(0, 2)) + '</div>' +
					'<div id=pane style="height:100px;overflow:auto"><div id=rows style="height:8000px;box-sizing:border-box"></div></div>', name => { held = face.textContent = name; shut() })
				;(pane.onscroll = () => {
					const first = Math.floor(pane.scrollTop / 20)
					rows.style.paddingTop = first * 20 + 'px'
					rows.innerHTML = all.slice(first, first + 6).map(n => '<div class=row style="height:20px;cursor:pointer">' + n + '</div>').join('')
				})()
			}</script>`},
		"a virtual list that is in order only further down": {"label=Tree", `<button id=it role=combobox aria-label=Tree aria-expanded=false onclick="list()">Choose</button><script>
			const all = ['Yew', 'Elm', ...Array.from({length: 16}, (_, i) => 'Ash ' + i), 'Oak']
			const list = () => {
				show(it, '<div id=pane style="height:100px;overflow:auto"><div id=rows style="height:380px;box-sizing:border-box"></div></div>', name => { held = it.textContent = name; shut() })
				;(pane.onscroll = () => {
					const first = Math.floor(pane.scrollTop / 20)
					rows.style.paddingTop = first * 20 + 'px'
					rows.innerHTML = all.slice(first, first + 6).map(n => '<div role=option style="height:20px">' + n + '</div>').join('')
				})()
			}</script>`},
		"a tiny field in a box without an edge": {"label=Tree", pick + `<div style="cursor:pointer;width:90px;height:30px" onclick="pick(it, face)"><span id=face></span>
			<input id=it role=combobox aria-label=Tree aria-expanded=false readonly style="all:unset;position:absolute;width:1px;height:1px;opacity:0"></div>`},
		"by its hidden input": {"name=tree", pick + `<div><div id=it class=box role=combobox aria-expanded=false onclick="pick(it, it)"></div>
			<input name=tree aria-hidden=true tabindex=-1 style="opacity:0;position:absolute"></div><script>addEventListener('click', () => it.nextElementSibling.value = held ?? '')</script>`},
		"by its host element": {"x-list", pick + `<x-list id=host style="display:block"></x-list><script>
			host.attachShadow({mode: 'open'}).innerHTML = '<button role=combobox aria-expanded=false onclick="pick(this, this)">Choose</button>'</script>`},
		"by a label that is tied to nothing": {"label=Tree", pick + `<div><div><label>Tree:</label></div><div><div id=it class=box tabindex=0 onclick="pick(it, it)"></div></div></div>`},
		"a combobox around its field": {"label=Tree", pick + `<div id=it class=box role=combobox aria-expanded=false onclick="pick(it, face)">
			<span id=face></span><input aria-label=Tree aria-autocomplete=list></div>`},
		"a combobox around its button": {"label=Tree", pick + `<label for=face>Tree</label>
			<div id=it aria-haspopup=listbox aria-expanded=false onclick="pick(it, face)"><button id=face>Choose</button></div>`},
		"by a label with more for screen readers": {"label=Tree", pick + `<label for=it>Tree<span style="position:absolute;width:1px;height:1px;overflow:hidden"> none chosen</span></label>
			<button id=it role=combobox aria-expanded=false onclick="pick(it, it)">Choose</button>`},
		"a box with its label and an icon in it": {"label=Tree", pick + `<div class=box style="position:relative" onclick="pick(it, face)">
			<div style="position:absolute;right:0">Tree</div><span id=face></span><input id=it role=combobox aria-label=Tree aria-expanded=false readonly><i aria-hidden=true>expand</i></div>`},
		"radios in a plain box": {"#set", `<div id=set onchange="held = event.target.value">
			<label><input type=radio name=tree value=Elm checked> Elm</label><label><input type=radio name=tree value=Oak> Oak</label></div>`},
		"a field that takes no pointer": {"label=Tree", pick + `<div class=box onclick="pick(it, face)"><span id=face></span>
			<input id=it role=combobox aria-label=Tree aria-expanded=false style="pointer-events:none"></div>`},
		"radios under their legend": {"fieldset", `<fieldset onchange="held = event.target.value"><legend>Tree</legend>
			<label><input type=radio name=tree value=Elm checked> Elm</label><label><input type=radio name=tree value=Oak> Oak</label></fieldset>`},
		"buttons that stay pressed": {"label=Tree", `<div role=group aria-label=Tree onclick="for (const b of children) b.ariaPressed = b == event.target; held = event.target.textContent">
			<button aria-pressed=true>Elm</button><button aria-pressed=false>Oak</button></div>`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := open(t, layers+page.html)
			b.ok(b.Find(page.target).Select(b.ctx, "Oak"))
			b.is("[held, !window.layer]", `["Oak",true]`)
			b.reads(page.target, "Oak")
		})
	}
}

func TestSelectFollowsAPathThroughACascade(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div id=it class=box role=combobox aria-expanded=false tabindex=0 onclick="list()"></div><script>
		const towns = {Chile: ['Arica', 'Talca'], Kenya: ['Lamu', 'Talca']}
		const column = names => '<div role=menu style="width:100px">' + names.map(n => '<div role=menuitem>' + n + '</div>').join('') + '</div>'
		const list = land => show(it, '<div style="display:flex">' + column(Object.keys(towns)) + (land ? column(towns[land]) : '') + '</div>', name => {
			if (!towns[name]) return held = it.textContent = land + ' / ' + name, shut()
			layer.firstChild.children[1]?.remove()
			layer.firstChild.insertAdjacentHTML('beforeend', column(towns[land = name]))
		})</script>`)
	it := b.Find("#it")
	b.ok(it.Select(b.ctx, "Kenya", "Talca"))
	b.is("held", `"Kenya / Talca"`)
	b.fails(it.Select(b.soon, "Chile"), drover.NotApplied, "only opens further options")
	b.is("[held, !window.layer]", `["Kenya / Talca",true]`)
}

func TestSelectOpensTheBranchesOfATreeWhoseRowsCanBeChosen(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div id=it class=box role=combobox aria-expanded=false tabindex=0 onclick="list()"></div><script>var open = false
		const row = (name, level) => '<div role=option aria-level=' + level + (level > 1 ? '>' : ' aria-expanded=' + open + '><button style="height:14px"></button>') + name + '</div>'
		const rows = () => row('Kenya', 1) + (open ? row('Lamu', 2) + row('Voi', 2) : '')
		const list = () => show(it, rows(), (name, el) => {
			if (name) return held = it.textContent = name, shut()
			el.parentNode.ariaExpanded = open = true
			layer.insertAdjacentHTML('beforeend', row('Lamu', 2) + row('Voi', 2))
		})</script>`)
	for _, path := range [][]string{{"Kenya", "Lamu"}, {"Kenya", "Voi"}, {"Kenya"}} {
		b.ok(b.Find("#it").Select(b.ctx, path...))
		b.is("held", `"`+path[len(path)-1]+`"`)
	}
}

func TestAListHoldsWhatItsBoxShows(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div class=box><input id=stale role=combobox value=Oak readonly style="position:absolute;clip:rect(0 0 0 0)">
		<span class=placeholder style="color:grey">Choose</span></div>
		<div class=box><span>Elm</span><button id=arrow aria-haspopup=tree style="width:20px;height:20px"></button></div>`)
	b.reads("#stale", "")
	b.reads("#arrow", "Elm")
}

func TestSelectByPlace(t *testing.T) {
	t.Parallel()
	b := open(t, layers+`<div id=it class=box role=combobox aria-expanded=false tabindex=0
		onclick="show(it, options(trees), name => { held = it.textContent = name; shut() })"></div><select id=plain><option value="">None<option>a<option>b</select>`)
	b.ok(b.Find("#it").SelectIndex(b.ctx, 2))
	b.ok(b.Find("#plain").SelectIndex(b.ctx, 2))
	b.is("[held, plain.value]", `["Fir","b"]`)
	b.ok(b.Find("#plain").SelectNone(b.ctx))
	b.is("plain.value", `""`)
	b.fails(b.Find("#it").SelectNone(b.ctx), drover.NotActionable, "nothing that clears it")
	b.fails(b.Find("#it").Select(b.ctx, "Ash", "Elm"), drover.NotApplied, "one value only")
}
