package testbed

import (
	"context"
	"encoding/json"

	"github.com/drover-browser/drover"
)

// BarEnd is a script whose value is the point of the viewport where the bar of annotate or collect ends, or null.
const BarEnd = `(() => {
	for (let x = innerWidth - 1, y = innerHeight - 42; x > 0; x -= 2) if (document.elementFromPoint(x, y)?.localName === "drover-overlay") return [x, y];
	return null;
})()`

// How far the bar's buttons are from its end.
const (
	BarDone    = 35
	BarCapture = 110
)

// PressAt clicks at a point as a person does, with none of an action's checks.
func PressAt(ctx context.Context, page *drover.Page, x, y float64) error {
	for _, in := range []drover.Input{{Kind: "move"}, {Kind: "press", Button: "left", Clicks: 1}, {Kind: "release", Button: "left", Clicks: 1}} {
		in.X, in.Y = x, y
		if err := page.Relay(ctx, in); err != nil {
			return err
		}
	}
	return nil
}

// PressBar waits for the bar, and clicks one of its buttons.
func PressBar(ctx context.Context, page *drover.Page, button float64) error {
	if err := page.WaitFunc(ctx, BarEnd); err != nil {
		return err
	}
	var end [2]float64
	found, err := page.Eval(ctx, BarEnd)
	if err == nil {
		err = json.Unmarshal(found, &end)
	}
	if err != nil {
		return err
	}
	return PressAt(ctx, page, end[0]-button, end[1])
}
