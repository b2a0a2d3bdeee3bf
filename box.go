package drover

import (
	"context"
	"math"

	"github.com/drover-browser/drover/internal/driver"
)

// Box is a rectangle in CSS pixels of the tab's viewport.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Box returns where the first match is, also when it is inside a frame.
func (l Locator) Box(ctx context.Context) (box Box, err error) {
	err = l.page.do(ctx, l.named("box"), func(op *operation) (err error) {
		box, err = op.box(l, false)
		return err
	})
	return box, err
}

// ScrollIntoView scrolls the element to the middle of the viewport, and lets the page react.
func (l Locator) ScrollIntoView(ctx context.Context) error {
	return l.page.act(ctx, l.named("scroll"), func(op *operation) error {
		return op.perform(l, func(args) (*delivery, error) {
			_, el, err := op.measure(l, true)
			// The page hears of a scroll at its next frame.
			return &delivery{on: el, unguarded: true, send: func() error { return op.callIn(el.doc, "nextFrame", nil, nil) }}, err
		})
	})
}

func (op *operation) box(l Locator, reveal bool) (box Box, err error) {
	err = op.retry(func() (err error) {
		box, _, err = op.measure(l, reveal)
		return err
	})
	return box, op.explainMiss(l, err)
}

func (op *operation) measure(l Locator, reveal bool) (Box, element, error) {
	var found struct {
		ID     int            `json:"id"`
		Points []driver.Point `json:"points"`
	}
	d, err := op.ask(l, "corners", args{"reveal": reveal, "lenient": true}, &found)
	if err != nil {
		return Box{}, element{}, err
	}
	owners, err := op.owners(d)
	for _, owner := range owners {
		if reveal && err == nil {
			// A frame in another process scrolls its parents in its own time.
			err = op.callIn(owner.doc, "scrollEnd", nil, nil)
		}
		if err == nil {
			err = op.callIn(owner.doc, "outOfFrame", args{"id": owner.id, "points": found.Points}, &found.Points)
		}
	}
	low, high := driver.Point{math.Inf(1), math.Inf(1)}, driver.Point{math.Inf(-1), math.Inf(-1)}
	for _, point := range found.Points {
		for axis, at := range point {
			low[axis], high[axis] = min(low[axis], at), max(high[axis], at)
		}
	}
	round := func(n float64) float64 { return math.Round(100*n) / 100 }
	return Box{X: round(low[0]), Y: round(low[1]), Width: round(high[0] - low[0]), Height: round(high[1] - low[1])}, element{d, found.ID}, err
}

type pageMetrics struct {
	ScrollX    float64 `json:"scrollX"`
	ScrollY    float64 `json:"scrollY"`
	Width      float64 `json:"width"`
	Height     float64 `json:"height"`
	PageWidth  float64 `json:"pageWidth"`
	PageHeight float64 `json:"pageHeight"`
}
