package drover

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/fieldvalue"
	"github.com/drover-browser/drover/internal/textfit"
)

// holding is what a control holds now; see the engine's widgets/held.ts.
type holding struct {
	Value  string `json:"value"`
	Around string `json:"around"`
	Gone   bool   `json:"gone"`
	Secret bool   `json:"secret"`
	// Invalid is no failure, since many pages take the mark back only when the form is sent.
	Invalid bool     `json:"invalid"`
	Chips   []string `json:"chips"`
	// Differs is set when a list, a radio group or a checkbox no longer holds the earlier choice.
	Differs bool `json:"differs"`
}

// entry is a field of a form that has been set.
type entry struct {
	element
	FormField
	// isChoice is set for a list, a radio group and a checkbox.
	isChoice bool
	holds    *FieldValue
}

func (op *operation) heldBy(e entry) (now holding, err error) {
	with := args{"id": e.id, "choice": e.isChoice}
	if e.isChoice && e.holds != nil {
		with["earlier"] = e.holds.Value
	}
	err = op.callIn(e.doc, "held", with, &now)
	if errors.Is(err, driver.ErrNoDocument) {
		return holding{Gone: true}, nil
	}
	return now, err
}

// noteHeld keeps how a choice reads once it is made, and reports whether the field can be checked later.
func (op *operation) noteHeld(e *entry) bool {
	if !e.isChoice {
		return true
	}
	now, err := op.heldBy(*e)
	e.holds = &FieldValue{Value: now.Value}
	return err == nil && !now.Gone
}

// requireStillHeld fails for a field that a later one has reset. If the page has drawn it anew or loaded again,
// the field that now has its label is judged. One that has no successor belongs to an earlier step of the form.
func (op *operation) requireStillHeld(e entry) error {
	now, err := op.heldBy(e)
	if err == nil && now.Gone {
		var successor fieldKind
		d, missing := op.ask(op.page.fieldNamed(e.Label), "fieldKind", nil, &successor)
		if missing != nil {
			return nil
		}
		e.element = element{d, successor.ID}
		now, err = op.heldBy(e)
	}
	if err != nil {
		return err
	}
	const when = "before the form was done"
	if !e.isChoice {
		op.outcome.Field = e.holds
		return op.judgeHeld(now, e.Value, when)
	}
	if now.Differs {
		return changedTo(field{Secret: now.Secret}.holding(e.Value, now.Value).Value, when).WithHint("give it after the fields that it depends on")
	}
	return nil
}

// requireKept fails for a field whose value the page has changed in meaning since it was read back into the outcome.
func (op *operation) requireKept(el element, wanted, when string) error {
	giveUpAt := time.Now().Add(echoTimeout)
	return op.retry(func() error {
		now, err := op.heldBy(entry{element: el})
		if err != nil {
			return driver.IgnoreLeaving(err)
		}
		if e, failed := errors.AsType[*Error](op.judgeHeld(now, wanted, when)); failed {
			return fault.RetryableIf(time.Now().Before(giveUpAt), e)
		}
		return nil
	})
}

// A field that has been left may show its old value for this long, until the page's store has sent back the new one.
const echoTimeout = time.Second

func (op *operation) judgeHeld(now holding, wanted, when string) error {
	taken := cmp.Or(op.outcome.Field, &FieldValue{Value: wanted})
	if now.Invalid {
		op.note("the page marks a field that was filled as invalid")
	}
	f := field{Secret: taken.Secret}
	switch {
	case len(now.Chips) > 0 && !slices.Contains(now.Chips, wanted):
		return Errorf(NotApplied, "the text stands beside the field's values (%s), and has not become one of them", op.listed(now.Chips)).
			WithHint("add it with fill --submit, which presses Enter")
	case now.Gone, now.Value == taken.Value:
		return nil
	case fieldvalue.Kept(wanted, now.Value), fieldvalue.Kept(taken.Value, now.Value):
		op.outcome.Field = f.holding(wanted, now.Value)
		return nil
	case now.Value == "" && now.Around != "" && fieldvalue.Holds(now.Around, wanted):
		return nil
	}
	return changedTo(f.holding(wanted, now.Value).Value, when)
}

func changedTo(value, when string) *Error {
	if value == "" {
		return Errorf(NotApplied, "it was filled, but the page emptied it %s", when).WithHint("take a snapshot to see why, or give it last")
	}
	shown := textfit.Cut(value, 120)
	return Errorf(NotApplied, "it was filled, but the page changed it to %s %s", textfit.Quote(shown), when).With("value", shown).
		WithHint("give a value that the field allows")
}
