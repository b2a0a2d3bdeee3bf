package widget

import (
	"time"

	"github.com/drover-browser/drover/internal/textfit"
)

// Cell is a grid's cell; see the engine's widgets/cell.ts.
type Cell struct {
	// Editor is the field or list that edits it now.
	Editor int `json:"editor"`
	// Chooses is set when that is a list.
	Chooses  bool   `json:"chooses"`
	Text     string `json:"text"`
	ReadOnly bool   `json:"readOnly"`
	Gone     bool   `json:"gone"`
	// InPlace is set for a text outside a grid, which one click opens.
	InPlace bool `json:"inPlace"`
}

// editorTime is how long a cell gets to draw its editor, or to put it away.
const editorTime = 700 * time.Millisecond

// EditCell opens a cell's editor, has set give it its value, and ends the edit. holds judges the text that the cell then shows.
func EditCell(h Hand, id int, set func(Cell) error, holds func(text string) bool) (string, error) {
	var c Cell
	look := func() (err error) {
		c, err = read[Cell](h, "cell", id)
		return err
	}
	becomes := func(editing bool) (bool, error) {
		return within(h, editorTime, func() (bool, error) { err := look(); return (c.Editor != 0) == editing, err })
	}
	if err := look(); err != nil {
		return "", err
	}
	if c.ReadOnly {
		return "", notActionable("readonly", "the cell is read-only").WithHint("the grid does not let it be edited")
	}
	for _, open := range []func() error{func() error { return h.Click(id, Click{Double: !c.InPlace}) }, func() error { return h.Press(0, "F2") }} {
		if c.Editor != 0 {
			break
		}
		if err := open(); err != nil {
			return "", err
		}
		if _, err := becomes(true); err != nil {
			return "", err
		}
	}
	if c.Editor == 0 {
		return "", notActionable("readonly", "it was clicked to be edited, and opened no editor").WithHint("take a snapshot to see what it did")
	}
	if err := set(c); err != nil || h.Interrupted() {
		h.Briefly(func(side Hand) {
			now, _ := read[Cell](side, "cell", id) // the failure to set it is the cause
			if now.Editor != 0 {
				_ = side.Press(now.Editor, "Escape")
			} else if now.Text != "" && holds(now.Text) {
				c, err = now, nil // the choice ended the edit, and took its list away
			}
		})
		return c.Text, err
	}
	// A choice in a list often ends the edit by itself.
	if err := look(); c.Chooses && err == nil {
		_, _ = becomes(false) // the next step meets the same failure
	}
	if c.Editor != 0 {
		end := func() error { return h.Press(c.Editor, "Enter") }
		if c.Chooses {
			end = func() error { return h.Blur(c.Editor) } // Enter would open it again
		}
		if err := end(); err != nil {
			return "", err
		}
	}
	err := Verify(h, func() error {
		switch err := look(); {
		case err != nil:
			return err
		case c.Gone:
			return notApplied("the value was entered, but the cell left the grid before it could be read back")
		case c.Editor != 0:
			return notApplied("the value was entered, but the cell's editor stays open")
		case !holds(c.Text):
			return notApplied("the value was entered, but the cell shows %s", textfit.Quote(textfit.Cut(c.Text, 120)))
		}
		return nil
	})
	return c.Text, err
}
