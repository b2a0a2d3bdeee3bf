package drover

import (
	"context"
	"errors"
	"slices"

	"github.com/drover-browser/drover/internal/driver"
)

type refLabelsKey struct{}

// WithRefLabels returns a context whose screenshots show each control outlined and labelled with its ref.
func WithRefLabels(ctx context.Context) context.Context {
	return context.WithValue(ctx, refLabelsKey{}, true)
}

// labelRefs draws the refs, if they were asked for, and returns what takes them away again.
func (op *operation) labelRefs(clip *driver.Clip) (remove func(), err error) {
	var drawn []*document
	remove = func() { op.page.clearOverlays(op.life, drawn) }
	if op.life.Value(refLabelsKey{}) == nil {
		return remove, nil
	}
	// What is on screen comes first in a snapshot, and no viewport has room for more labels than this.
	request, beyond := outlineRequest{maxNodes: 1000}, clip != nil && clip.BeyondViewport
	if beyond {
		request.maxNodes = 0
		op.allow(max(op.settings.LoadTimeout, op.settings.Timeout))
	}
	out, err := op.outline(op.page.Root(), request)
	if err != nil {
		return remove, err
	}
	controls := map[*document][]int{}
	for _, line := range out.Lines {
		if d := line.Doc.(*document); line.IsNode() && !slices.Contains([]string{"heading", "iframe", "scrollable"}, line.Role) {
			if controls[d] = append(controls[d], line.ID); len(controls[d]) == 1 {
				drawn = append(drawn, d)
			}
		}
	}
	for _, d := range drawn {
		var shown []int
		err := op.callIn(d, "overlayInPicture", args{"ids": controls[d], "beyondViewport": beyond && d == out.doc}, &shown)
		marks := make([]mark, len(shown))
		for i, id := range shown {
			marks[i] = mark{id, refName(d, id)}
		}
		if err == nil {
			err = op.showStill(d, marks, true)
		}
		if err != nil && (d == out.doc || !errors.Is(err, driver.ErrNoDocument)) {
			return remove, err
		}
	}
	op.awaitDrawn(drawn)
	return remove, nil
}
