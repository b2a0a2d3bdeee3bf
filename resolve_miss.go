package drover

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/drover-browser/drover/internal/selector"
	"github.com/drover-browser/drover/internal/snapshot"
	"github.com/drover-browser/drover/internal/textfit"
)

// explainMiss tells, for a target that matched nothing, of a frame in which it would, or else of what is named alike.
func (op *operation) explainMiss(l Locator, err error) error {
	if e, ok := errors.AsType[*Error](err); ok && e.Detail == nil {
		return op.explainMissAs(l, err, NoMatch)
	}
	return err
}

// explainMissAs does that for a failure that has another code.
func (op *operation) explainMissAs(l Locator, err error, code Code) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Code != code || len(l.steps) == 0 || l.steps[0].Kind == selector.Ref {
		return err
	}
	op.briefly(grace, func(side *operation) {
		if owner, found := side.frameHolding(op.page.main, l.steps); found {
			ref := refName(owner.doc, owner.id)
			e.With("frame", ref).WithHint("it matches inside the frame %s, which a target enters only when told to: '%s >> %s'", ref, ref, l.text)
		} else if similar := side.similarTo(l.steps); len(similar) > 0 {
			listed := make([]string, len(similar))
			for i, m := range similar {
				listed[i] = m.String()
			}
			e.With("similar", similar).WithHint("the page has %s", strings.Join(listed, "; "))
		}
	})
	return err
}

func (op *operation) frameHolding(parent *frame, steps []selector.Step) (element, bool) {
	var owners []struct {
		ID int `json:"id"`
	}
	d, err := op.call(parent, "frames", nil, &owners)
	if err != nil {
		return element{}, false
	}
	for _, listed := range owners {
		owner := element{d, listed.ID}
		f, err := op.enter(owner)
		if err != nil {
			continue
		}
		if op.matchesIn(scope{frame: f, steps: steps}) {
			return owner, true
		}
		if deeper, found := op.frameHolding(f, steps); found {
			return deeper, true
		}
	}
	return element{}, false
}

const (
	maxSimilar = 5
	// maxCompared bounds the controls that are named for a hint. Those on screen come first.
	maxCompared = 400
)

// similarTo lists the controls whose name is close to the one that a target ends with.
// Where none is and the target names a role, it lists the controls of that role, if they are few.
func (op *operation) similarTo(steps []selector.Step) (similar []Match) {
	role, name := namedBy(steps[len(steps)-1])
	if name == "" {
		return nil
	}
	out, err := op.outline(op.page.Root(), outlineRequest{maxNodes: maxCompared})
	if err != nil {
		return nil
	}
	those := func(fit func(snapshot.Line) bool) []snapshot.Line {
		return slices.DeleteFunc(slices.Clone(out.Lines), func(l snapshot.Line) bool { return !l.IsNode() || l.Name == "" || !fit(l) })
	}
	lines := those(func(l snapshot.Line) bool { return areAlike(name, l.Name) })
	if ofRole := those(func(l snapshot.Line) bool { return l.Role == role }); len(lines) == 0 && len(ofRole) <= maxSimilar && !out.More {
		lines = ofRole
	}
	for _, l := range lines[:min(len(lines), maxSimilar)] {
		similar = append(similar, Match{Ref: refName(l.Doc, l.ID), Role: l.Role, Name: l.Name, Context: l.Context})
	}
	return similar
}

// namedBy returns the words by which a step names an element, and the role if it gives one.
func namedBy(step selector.Step) (role, name string) {
	switch step.Kind {
	case selector.Role:
		return step.Value, cmp.Or(step.Filters["name"], step.Filters["name*"])
	case selector.Text, selector.TextPart, selector.Label, selector.Field:
		return "", step.Value
	}
	return "", ""
}

// areAlike reports whether one name is a slip for the other, or some whole words of it.
func areAlike(a, b string) bool {
	spaced := func(name string) string { return " " + strings.ToLower(name) + " " }
	return strings.Contains(spaced(a), spaced(b)) || strings.Contains(spaced(b), spaced(a)) || textfit.Nearest(a, []string{b}) != ""
}
