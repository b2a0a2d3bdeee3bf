package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover"
)

// Each editor draws only its last line, and keeps its text where the real one does.
func TestValueOfACodeEditorIsAllOfItsText(t *testing.T) {
	t.Parallel()
	b := open(t, `<div id=five class=CodeMirror><div><textarea></textarea></div>two</div>
		<div id=six><div class=cm-editor><div class=cm-content contenteditable>two</div></div></div>
		<div id=known class=monaco-editor><textarea class=inputarea>two</textarea></div>
		<div id=closed6 class=cm-editor><div class=cm-content contenteditable>two</div></div><script>
		const getValue = () => 'one\ntwo'
		five.CodeMirror = {getValue}
		six.querySelector('.cm-content').cmTile = {root: {view: {state: {doc: {toString: getValue}}}}}
		var monaco = {editor: {getEditors: () => [{getDomNode: () => known, getValue}]}}</script>`)
	for _, target := range []string{"#five", "#five textarea", "#six", "#six .cm-content", "#known textarea"} {
		got, err := b.Find(target).Value(b.ctx)
		b.ok(err)
		if got.Value != "one\ntwo" {
			t.Errorf("%s holds %q", target, got.Value)
		}
	}
	b.is("document.activeElement.tagName", `"BODY"`)
	_, err := b.Find("#closed6 .cm-content").Value(b.ctx)
	b.fails(err, drover.Unsupported, "out of reach")
}

func TestDragReachesItsPlaceInAListThatPausesAfterReordering(t *testing.T) {
	t.Parallel()
	b := open(t, `<style>p{margin:0;padding:10px;user-select:none}</style><p id=x>X<p id=y>Y<p id=z>Z</p><script>var place = 'x', deafUntil = 0
		onpointermove = e => {
			if (!e.buttons || e.target.id == place || performance.now() < deafUntil) return
			place = e.target.id, deafUntil = performance.now() + 50
		}</script>`)
	b.ok(b.Find("#x").DragTo(b.ctx, b.Find("#z")))
	b.is("place", `"z"`)
}

func TestFormAddsToAListThatTakesSeveralOptions(t *testing.T) {
	t.Parallel()
	b := open(t, `<select id=many name=many multiple><option>a<option selected>b<option>c</select><select id=one name=one><option>a<option>b<option>c</select>`)
	_, err := b.FillForm(b.ctx, []drover.FormField{{Label: "many", Value: "a"}, {Label: "one", Value: "b"}, {Label: "many", Value: "c"}, {Label: "one", Value: "c"}}, "")
	b.ok(err)
	b.is("[...many.selectedOptions, one].map(el => el.value)", `["a","c","c"]`)
}
