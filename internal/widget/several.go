package widget

import (
	"slices"

	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/textfit"
)

// A list that gives up values without end is given up on after this many.
const maxDropped = 500

// dropOthers takes away what the list holds besides the chosen options, as choosing in a native list does.
func (l *list) dropOthers() error {
	if len(l.chosen) == 0 {
		if err := l.empty(); err != nil {
			return err
		}
	}
	for range maxDropped {
		if err := l.survey(l.chosen...); err != nil || len(l.now.Others) == 0 || l.now.Gone {
			return err
		}
		if err := l.drop(l.now.Others[len(l.now.Others)-1]); err != nil {
			return err
		}
	}
	return notApplied("the control still holds other values after %d were taken away", maxDropped)
}

// drop takes one value away: by its chip's cross, by a click on its option, or as the last chip by Backspace.
func (l *list) drop(unwanted other) error {
	before := l.now
	l.dropped = true
	var err error
	switch {
	case unwanted.Remover != 0 && (!l.now.Open || !l.now.Multiple || !l.isMarked(unwanted)):
		if err = l.Click(unwanted.Remover, Click{Once: true}); fault.IsRetryable(err) {
			err = l.dropByOption(unwanted)
		}
	case unwanted.Remover != 0:
		// A list that is full may have put its options away.
		wasOptional := l.optional
		l.optional = true
		if err = l.dropByOption(unwanted); fault.CodeOf(err) == fault.NoMatch {
			err = l.Click(unwanted.Remover, Click{})
		}
		l.optional = wasOptional
	default:
		err = l.dropByOption(unwanted)
	}
	stays := func() bool {
		return slices.ContainsFunc(l.now.Others, func(o other) bool { return o.Label == unwanted.Label })
	}
	// A closed list may show a count that reads like a value. Its marks tell, now that it is open.
	if fault.CodeOf(err) == fault.NoMatch && l.survey(l.chosen...) == nil && !stays() {
		return nil
	} else if err != nil {
		return err
	}
	return Verify(l, func() error {
		err := l.survey(l.chosen...)
		if err == nil && stays() && len(l.now.Chips) >= len(before.Chips) {
			return notApplied("the control still holds %s, and drover found no way to take that away", textfit.Quote(unwanted.Label))
		}
		return err
	})
}

func (l *list) isMarked(value other) bool {
	o, err := l.find(wanted{value.Label, -1}, 0, false)
	return err == nil && o.Marked
}

func (l *list) dropByOption(unwanted other) error {
	w := wanted{unwanted.Label, -1}
	o, err := l.reveal(w, 0)
	if fault.CodeOf(err) == fault.NoMatch && l.now.Filter.ID != 0 && len(l.now.Chips) > 0 {
		// Its option is not listed. Backspace takes the last chip, and any wanted one that goes is chosen again.
		if err := l.restoreFilter(); err != nil {
			return err
		}
		return l.Press(l.now.Filter.ID, "Backspace")
	}
	if err == nil && o.Chosen {
		_, err = l.click(w, 0, Click{Adding: l.now.Inline})
	}
	return err
}

// empty takes away the value of a list that holds one, or opens one that may hold several so that their marks show.
func (l *list) empty() error {
	if err := l.survey(); err != nil {
		return err
	}
	if l.now.Inline {
		if !l.now.Multiple && l.now.Text != "" {
			return notActionable("wrong-kind", "it always holds one option").WithHint("choose another")
		}
		return nil
	}
	if len(l.now.Others) > 0 && l.now.Others[0].Remover != 0 {
		return nil
	}
	before := l.now.Text
	if err := l.open(); err != nil {
		return err
	}
	if _, err := within(l, openingTime, func() (bool, error) { err := l.survey(); return l.now.Open, err }); err != nil || len(l.now.Others) > 0 {
		return err
	}
	// In a narrow list, the click that was to open it falls on its cross.
	if l.now.Text == "" || (l.now.Multiple && l.now.Count == 0) {
		return nil
	}
	if err := l.clearOne(); err != nil {
		return err
	}
	return Verify(l, func() error {
		err := l.survey()
		if err == nil && l.now.Text == before {
			return notApplied("the control still shows %s", textfit.Quote(before))
		}
		return err
	})
}

func (l *list) clearOne() error {
	if l.now.Clearer != 0 {
		return l.Click(l.now.Clearer, Click{})
	}
	if blank, err := l.find(wanted{"", -1}, 0, false); err == nil {
		return l.Click(blank.ID, Click{})
	}
	if l.now.Filter.ID == 0 {
		return notActionable("wrong-kind", "it has no empty option, and nothing that clears it").WithHint("choose another option")
	}
	if err := l.Type(l.now.Filter.ID, ""); err != nil {
		return err
	}
	return l.Blur(0)
}

// restoreLost chooses again what a later click took away: a list that is always open may need a key held to add to its selection.
// Where the list takes one value only, it says so.
func (l *list) restoreLost(lastWins bool) error {
	if !slices.Contains(l.now.Holds, false) || (len(l.chosen) < 2 && !l.dropped) {
		return nil
	}
	if !l.now.Multiple && len(l.chosen) > 1 && l.now.Holds[len(l.chosen)-1] && len(l.now.Chips) < 2 {
		last := l.chosen[len(l.chosen)-1:]
		if lastWins {
			l.chosen = last
			return nil
		}
		return notApplied("it takes one value only, and now holds %s", labels(last)).WithHint("give one value")
	}
	for i, held := range slices.Clone(l.now.Holds) {
		if !held {
			if _, err := l.add(l.chosen[i].asked, 0, Click{Adding: l.now.Inline}, false); err != nil {
				return err
			}
		}
	}
	return nil
}
