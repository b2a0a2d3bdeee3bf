package drover

import (
	"context"
	"slices"
	"strconv"

	"github.com/drover-browser/drover/internal/selector"
)

// SelectorStatus says how a selector fared on the live page.
type SelectorStatus string

// The statuses.
const (
	// SelectorUnique matches the element and no other.
	SelectorUnique SelectorStatus = "unique"
	// SelectorAmbiguous matches the element among others.
	SelectorAmbiguous SelectorStatus = "ambiguous"
	// SelectorDead does not match the element.
	SelectorDead SelectorStatus = "dead"
	// SelectorPositional counts to the element, so it means another once the order changes. It is offered only when none is unique.
	SelectorPositional SelectorStatus = "positional"
)

// Selector is a target that does not depend on refs or generated ids.
type Selector struct {
	// Target is for [Page.Find] and the command line. It leads through the frames around the element.
	Target string         `json:"selector"`
	Status SelectorStatus `json:"status"`
	// Count is how many elements it matches.
	Count int `json:"count"`
}

// Go writes the selector as calls on a page named p.
func (s Selector) Go() string { return "p" + selector.GoForm(s.Target, strconv.Quote) }

// Selector returns the most durable selector of the one element that l means: the first unique one of
// role and name, label, test id, text and short CSS, if need be inside the element's row or region.
// When none is unique its status is [SelectorPositional].
func (l Locator) Selector(ctx context.Context) (Selector, error) {
	found, err := l.selectors(ctx, true)
	if err != nil {
		return Selector{}, err
	}
	return found[0], nil
}

// Selectors returns all that [Locator.Selector] chooses from, in order, each tried against the live page.
// Those that quote a value that was filled in with [Secret] are left out.
func (l Locator) Selectors(ctx context.Context) ([]Selector, error) {
	all, err := l.selectors(ctx, false)
	return slices.DeleteFunc(all, func(s Selector) bool { return l.page.context.declared.Mask(s.Target) != s.Target }), err
}

// candidate is a selector within one document; see the engine's locators.ts.
type candidate struct {
	Steps  []selector.Step `json:"steps"`
	Count  int             `json:"count"`
	Status SelectorStatus  `json:"status"`
}

type candidates struct {
	List []candidate `json:"candidates"`
}

// inside returns the selector of a candidate in the frame that path leads to.
func (c candidate) inside(path Selector) Selector {
	s := Selector{Target: selector.Write(c.Steps), Status: c.Status, Count: c.Count}
	if path.Target != "" {
		s.Target = path.Target + " >> " + s.Target
	}
	if path.Status == SelectorPositional && s.Status == SelectorUnique {
		s.Status = SelectorPositional
	}
	return s
}

func (l Locator) selectors(ctx context.Context, first bool) (all []Selector, err error) {
	err = l.page.do(ctx, l.named("locators"), func(op *operation) error {
		var found candidates
		d, err := op.poll(l, "locators", args{"first": first, "lenient": true}, &found)
		if err != nil {
			return err
		}
		path, err := op.pathTo(d)
		for _, c := range found.List {
			all = append(all, c.inside(path))
		}
		return err
	})
	return all, err
}

// pathTo returns the selector of the frames around a document, which is empty for the page's own.
func (op *operation) pathTo(d *document) (path Selector, err error) {
	owners, err := op.owners(d)
	for i := len(owners) - 1; i >= 0 && err == nil; i-- {
		var found candidates
		steps := []selector.Step{{Kind: selector.Ref, Index: owners[i].id}}
		if err = op.callIn(owners[i].doc, "locators", args{"steps": steps, "first": true}, &found); err == nil {
			path = found.List[0].inside(path)
		}
	}
	return path, err
}
