package conformance_test

import (
	"strings"
	"testing"

	"github.com/drover-browser/drover"
)

func TestFramesThatAreEnteredSideBySideAreAllRead(t *testing.T) {
	t.Parallel()
	const frames = 12
	b := open(t, strings.Repeat(`<iframe width=60 height=40 srcdoc="<button>Inside</button>"></iframe>`, frames))
	for range 15 {
		if whole := b.snapWith(drover.SnapshotOptions{MaxNodes: -1}); strings.Count(whole, `button "Inside"`) != frames {
			t.Fatalf("a frame is missing:\n%s", whole)
		}
		_, err := b.Reload(b.ctx)
		b.ok(err)
	}
}

func TestLeavingAPageThatIsStillLoadingGivesTheStatus(t *testing.T) {
	t.Parallel()
	b := open(t, `<h1>Start</h1>`, "/stuck", `<iframe src=/hang></iframe>`, "/next", `<h1>Next</h1>`)
	usual, err := b.Go(b.ctx, b.site.Base+"/next")
	b.ok(err)
	b.is(`void (location.href = "/stuck")`, "null")
	b.ok(b.Find("iframe").ExpectVisible(b.ctx))
	visit, err := b.Go(b.ctx, b.site.Base+"/next")
	if b.ok(err); visit.Status != usual.Status {
		t.Fatalf("the status is %d, want %d", visit.Status, usual.Status)
	}
}
