package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover"
)

func TestADepthLimitKeepsTheContainersAtThatDepth(t *testing.T) {
	t.Parallel()
	b := open(t, `<nav aria-label=Top><a href=/a>Home</a></nav><main><form aria-label=Login><button>Enter</button></form></main>`)
	top := b.snapWith(drover.SnapshotOptions{MaxDepth: 1})
	b.has(top, `navigation "Top"`, "main", "--max-depth")
	b.lacks(top, "Home", "Login")
	second := b.snapWith(drover.SnapshotOptions{MaxDepth: 2})
	b.has(second, `link "Home"`, `form "Login"`)
	b.lacks(second, "Enter")
	b.has(b.snapWith(drover.SnapshotOptions{MaxDepth: 1, MaxNodes: 1}), `navigation "Top"`, "--offset 1")
	b.has(b.snapWith(drover.SnapshotOptions{Offset: 99}), "nothing is past this offset")
}

func TestALazyFrameIsMarkedUntilItLoads(t *testing.T) {
	t.Parallel()
	b := open(t, `<iframe title=Blank></iframe><iframe id=far title=Far loading=lazy src=/far style="margin-top:20000px"></iframe>`, "/far", `<button>Inside</button>`)
	before := b.snap()
	b.has(before, `iframe "Far" (not loaded)`)
	b.lacks(before, `"Blank" (not loaded)`)
	b.is("far.scrollIntoView()?.x", "null")
	b.ok(b.Find("#far >> text=Inside").ExpectVisible(b.ctx))
	b.lacks(b.snap(), "not loaded")
}

func TestADialogInAWideWrapperIsModalAndItsFieldsAreFoundByTheirCaptions(t *testing.T) {
	t.Parallel()
	b := open(t, `<button>Behind</button><a href=#>Also behind</a><a href=#>And this</a><div style="position:fixed;inset:0;background:#8888"></div>
		<div style="position:fixed;inset:80px 0"><div><div>Status:</div><div><select><option>open</select></div></div><a href=/r><i class="fa-reply">&nbsp;</i></a></div>`)
	b.lacks(b.snap(), "Behind")
	b.has(b.snap(), `href="/r" icon=reply`)
	b.has(b.snapWith(drover.SnapshotOptions{Grep: "status"}), `combobox value="open"`)
}
