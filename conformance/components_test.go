package conformance_test

import (
	"strings"
	"testing"

	"github.com/drover-browser/drover"
)

func (b *bed) counts(want map[string]int) {
	b.t.Helper()
	for target, n := range want {
		if got, err := b.Find(target).Count(b.ctx); err != nil || got != n {
			b.t.Errorf("%s matches %d (%v), want %d", target, got, err, n)
		}
	}
}

func TestCSSCrossesShadowRootsAndStartsAtTheStepBefore(t *testing.T) {
	t.Parallel()
	const list = `<dl><dt class=sum>Sum</dt><dd>1</dd><dd>2</dd><dt>Tax</dt><dd><b>3</b></dd></dl>`
	steps := map[string]int{
		"dt >> + dd": 2, "dt >> + dt": 0, ".sum >> ~ dd": 3, ".sum >> ~ dd > b": 1, "dt >> :scope.sum": 1, "dl >> > dd": 3, "dl >> > b": 0,
		"dt >> :scope + dd, :scope": 4, "dd >> :scope:has(b)": 1, "dt:has(+ dd b)": 1, "dl >> dl dd": 3,
	}
	open(t, list).counts(steps)
	b := open(t, list+`<x-note id=full><template shadowrootmode=open><p><input></p><i></i><u></u><slot></slot></template><s></s></x-note><x-note></x-note>`)
	b.counts(steps)
	b.counts(map[string]int{
		"x-note input": 1, "x-note > input": 0, "x-note > p > input": 1, "x-note > s": 1, "x-note i + u": 1, "x-note > p ~ u": 1, ":host > i": 1,
		"x-note:has(input)": 1, "x-note:has(> input)": 0, "x-note:not(:has(input))": 1, "#full:not(:has(input))": 0,
		"input:is(x-note *)": 1, "input:not(x-note *)": 0, "#full >> > p": 1, "x-note u, x-note input, dl b": 3,
	})
	for _, target := range []string{"x-note::part(field)", "x-note nothing:bogus", "x-note:has(:bogus)", "+ dd"} {
		_, err := b.Find(target).Count(b.ctx)
		b.fails(err, drover.InvalidArgument)
	}
}

func TestClosedShadowRoots(t *testing.T) {
	t.Parallel()
	needs(t, "closed-roots")
	b := open(t, `<div id=late><b>Coupons</b></div>
		<div> <template shadowrootmode=closed><button onclick="window.agreed = true">Agree</button></template> </div>
		<script>function attach() {
			const root = late.attachShadow({mode: 'closed'})
			root.innerHTML = '<h2><slot></slot></h2><label>Code <input></label><button>Apply</button>'
			root.querySelector('button').onclick = () => window.applied = root.querySelector('input').value
		}</script>`)
	b.ok(b.Role("button", "Agree").Click(b.ctx))
	b.is(`attach(), [window.agreed, late.shadowRoot]`, `[true,null]`)
	b.has(b.snap(), `heading "Coupons"`, `textbox "Code"`, `button "Apply"`)
	b.ok(b.Label("Code").Fill(b.ctx, "TEN"))
	b.ok(b.Label("Code").Press(b.ctx, "1"))
	b.ok(b.Find("#late > button").Click(b.ctx))
	b.is(`applied`, `"TEN1"`)
	b.counts(map[string]int{"role=heading >> text=Coupons": 1, "text=Coupons": 1})
}

func TestRolesAndStatesFromElementInternals(t *testing.T) {
	t.Parallel()
	needs(t, "closed-roots")
	b := open(t, `<style>x-part { display: inline-block; padding: 9px }</style>
		<x-part as=group label=Display><label for=night>Night</label> <x-part id=night as=switch tabindex=0></x-part></x-part>
		<script>customElements.define('x-part', class extends HTMLElement {
			static formAssociated = true
			#inner = this.attachInternals()
			connectedCallback() {
				Object.assign(this.#inner, {role: this.getAttribute('as'), ariaLabel: this.getAttribute('label')})
				if (this.id) this.onclick = () => this.#inner.ariaChecked = String(this.on = !this.on)
			}
		})</script>`)
	b.has(b.snap(), `group "Display"`, `switch "Night"`)
	for range 2 {
		b.ok(b.Role("group", "Display").Role("switch", "Night").Check(b.ctx))
	}
	b.is(`night.on`, `true`)
	b.counts(map[string]int{"role=switch[checked]": 1, "label=Night": 1, "label=Display": 1})
}

func TestNamesAsAPersonWouldTypeThem(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>.icon::before { content: "\f040" } .loud { text-transform: uppercase }</style>
		<button>Post <i class=icon></i></button> <button title=Edit><i class=icon></i></button> <button>&#x200e;Pay&#x200b; now&#xf0001;</button>
		<button class=loud>Save</button> <label class=loud><i class=icon></i> City <input></label>
		<label id=caption for=pick>Country</label><button id=pick aria-labelledby="caption pick">Norway</button>
		<label><input type=checkbox> Ring <ul role=listbox><li role=option>1<li role=option aria-selected=true>2</ul> times</label>
		<h2><label for=q>Query</label><input id=q></h2> <h3><span aria-owns=far>Near</span></h3><div id=far>far</div>
		<table summary=Prices><tr><td>1<td>2</table>`)
	b.counts(map[string]int{
		"role=button[name=Post]": 1, "role=button[name=Edit]": 1, "role=button[name=Pay now]": 1, "text=Pay now": 1,
		"role=button[name=Save]": 1, "role=button[name=SAVE]": 1, "role=button[name=save]": 0, "role=button[name*=ave]": 1,
		"label=City": 1, "label=CITY": 1, "label=city": 0, "role=button[name=Country Norway]": 1, "role=checkbox[name=Ring 2 times]": 1,
		"role=heading[name=Query]": 1, "role=heading[name=Near far]": 1, "role=table[name=Prices]": 1,
	})
	_, err := b.Find("text=\uf040").Count(b.ctx)
	b.fails(err, drover.InvalidArgument, "could see")
}

func TestAModalDialogEscapesAnInertParent(t *testing.T) {
	t.Parallel()
	b := open(t, `<div inert style="visibility:hidden"><button>Transfer</button>
		<dialog id=idle style="visibility:visible"><button onclick="window.stayed = true">Stay</button></dialog></div><script>idle.showModal()</script>`)
	b.lacks(b.snap(), "Transfer")
	b.ok(b.ref("Stay").Click(b.ctx))
	b.is(`stayed`, `true`)
}

func TestComponentsThatDrawSlottedTextInAControlOfTheirOwn(t *testing.T) {
	t.Parallel()
	b := open(t, `<x-button id=save onclick="saved = true"><template shadowrootmode=open><button><span><slot></slot></span></button></template>Save all</x-button>
		<x-switch role=switch aria-checked=false onclick="ariaChecked = true"><template shadowrootmode=open>
			<label><input type=checkbox role=switch hidden><slot></slot></label></template>Gift wrap</x-switch>`)
	b.click("#save")
	b.click("text=Save all")
	b.ok(b.Find("x-switch").Check(b.ctx))
	b.is("saved", "true")
	if snapshot := b.snap(); strings.Count(snapshot, "switch") != 1 {
		t.Errorf("the switch is not listed once:\n%s", snapshot)
	}
}
