package drover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/fieldvalue"
	"github.com/drover-browser/drover/internal/selector"
	"github.com/drover-browser/drover/internal/textfit"
	"github.com/drover-browser/drover/internal/widget"
)

// FormField is one field of a form and the value to give it.
type FormField struct {
	// Label is the field's label, or else its name attribute, or its ref.
	Label string
	// Value is text, an option, or for a checkbox true or false.
	Value string
}

// FillForm fills fields in order, each by Fill, Select or Check as its control needs. It leaves each field before it judges it,
// and closes what the field opened. Then, unless submit is empty, it clicks the button or link of that name, provided that
// every field still holds its value. It returns the labels of the fields that were filled, also when it fails.
func (p *Page) FillForm(ctx context.Context, fields []FormField, submit string) (filled []string, err error) {
	filled = []string{}
	step := func(label string, do func(*operation) error) {
		if err == nil {
			err = p.act(ctx, "form: field "+textfit.Quote(label), do)
		}
	}
	type entry struct {
		element
		FormField
		holds *FieldValue
	}
	var entered []entry
	given := map[string][]string{}
	for i, field := range fields {
		// A list takes the values that follow each other together.
		if given[field.Label] = append(given[field.Label], field.Value); i+1 < len(fields) && fields[i+1].Label == field.Label {
			continue
		}
		step(field.Label, func(op *operation) error {
			if err := op.fillField(field, given[field.Label]); err != nil {
				return err
			}
			for j := i; j >= 0 && fields[j].Label == field.Label; j-- {
				filled = append(filled, field.Label)
			}
			if entered = slices.DeleteFunc(entered, func(e entry) bool { return e.element == op.filled }); op.filled.doc != nil {
				entered = append(entered, entry{op.filled, field, op.outcome.Field})
			}
			return nil
		})
	}
	for _, e := range entered {
		if e.FormField != fields[len(fields)-1] && p.Dialog() == nil {
			step(e.Label, func(op *operation) error {
				op.outcome.Field = e.holds
				return op.requireKept(e.element, e.Value, "while the later fields were filled")
			})
		}
	}
	if err == nil && submit != "" {
		err = p.act(ctx, "form: submit "+textfit.Quote(submit), func(op *operation) error { return op.clickNamed(submit) })
	}
	if e, ok := errors.AsType[*Error](err); ok {
		if e.With("filled", filled); e.Code == Ambiguous && e.Detail["matches"] != nil {
			e.Hint = "give one of the refs in place of the label or name"
		}
		if len(filled) > 0 {
			e.Message += "; filled before that: " + textfit.Line(strings.Join(filled, ", "))
		}
	}
	return filled, err
}

// requireKept fails for a field whose value the page has changed in meaning since it was read back into the outcome.
func (op *operation) requireKept(el element, wanted, when string) error {
	taken := cmp.Or(op.outcome.Field, &FieldValue{Value: wanted})
	var now struct {
		Value  string `json:"value"`
		Around string `json:"around"`
		Gone   bool   `json:"gone"`
		// Invalid is no failure, since many pages take the mark back only when the form is sent.
		Invalid bool     `json:"invalid"`
		Chips   []string `json:"chips"`
	}
	err := op.callIn(el.doc, "held", args{"id": el.id}, &now)
	if now.Invalid {
		op.note("the page marks a field that was filled as invalid")
	}
	if len(now.Chips) > 0 && !slices.Contains(now.Chips, wanted) {
		return Errorf(NotApplied, "the text stands beside the field's values (%s), and has not become one of them", op.listed(now.Chips)).
			WithHint("add it with fill --submit, which presses Enter")
	}
	if err != nil || now.Gone || now.Value == taken.Value {
		return driver.IgnoreLeaving(err)
	}
	f := field{Secret: taken.Secret}
	switch {
	case fieldvalue.Kept(wanted, now.Value), fieldvalue.Kept(taken.Value, now.Value):
		op.outcome.Field = f.holding(wanted, now.Value)
		return nil
	case now.Value == "" && now.Around != "" && fieldvalue.Holds(now.Around, wanted):
		return nil
	case now.Value == "":
		return Errorf(NotApplied, "it was filled, but the page emptied it %s", when).WithHint("take a snapshot to see why, or give it last")
	}
	shown := textfit.Cut(f.holding(wanted, now.Value).Value, 120)
	return Errorf(NotApplied, "it was filled, but the page changed it to %s %s", textfit.Quote(shown), when).With("value", shown).
		WithHint("give a value that the field allows")
}

// fillField sets one field. A list that takes several options gets all that have been given for its label.
func (op *operation) fillField(field FormField, given []string) error {
	l := op.page.Root().then("label="+selector.Quote(field.Label), nil, selector.Step{Kind: selector.Field, Value: field.Label})
	if _, isRef := selector.RefNumber(field.Label); isRef {
		l = op.page.Find(field.Label)
	}
	var found struct {
		ID      int    `json:"id"`
		Kind    string `json:"kind"`
		Single  bool   `json:"single"`
		Typable bool   `json:"typable"`
	}
	d, err := op.poll(l, "fieldKind", nil, &found)
	if err != nil {
		return err
	}
	op.usage().noteField(field.Label, found.Kind)
	// A field for a date or a time takes any, also when its list suggests some.
	mayType := found.Typable && len(given) == 1 && fieldvalue.IsMoment(field.Value)
	switch _, isDate := fieldvalue.ParseDate(field.Value); {
	case found.Kind == "select", found.Kind == "date" && !isDate && !mayType:
		if found.Single {
			given = []string{field.Value}
		}
		err := op.choose(op.page.at(element{d, found.ID}), widget.Choice{Values: given, LastWins: true, Optional: mayType})
		if !mayType || CodeOf(err) != NoMatch {
			return err
		}
	case found.Kind == "check":
		wanted, known := map[string]bool{
			"true": true, "yes": true, "on": true, "1": true, "checked": true,
			"false": false, "no": false, "off": false, "0": false, "unchecked": false,
		}[strings.ToLower(field.Value)]
		if !known {
			return Errorf(InvalidArgument, "it is a checkbox, which takes true or false")
		}
		return op.click(op.page.at(element{d, found.ID}), clickOptions{presses: 1, check: &wanted})
	}
	if len(given) > 1 {
		op.note(textfit.Quote(field.Label) + " takes one text, and has only the last that was given")
	}
	return op.fill(l, field.Value, fillOptions{leaves: true})
}

// clickNamed clicks the button of a name, or if there is none the link. Sites often have a link named like their submit button.
func (op *operation) clickNamed(name string) error {
	candidates := []Locator{op.page.Role("button", name), op.page.Role("link", name)}
	if byRef := op.page.Find("ref=" + name); byRef.err == nil {
		candidates = []Locator{byRef}
	}
	var target Locator
	err := op.retry(func() error {
		// One that a modal blocks is taken last, so that the click says what covers it.
		for _, method := range []string{"countUnblocked", "count"} {
			for _, target = range candidates {
				count := 0
				if _, err := op.ask(target, method, nil, &count); err != nil || count > 0 {
					return err
				}
			}
		}
		return fault.Retryable(Errorf(NoMatch, "no button or link has that name").WithHint("take a snapshot to see their names"))
	})
	if err != nil {
		return err
	}
	op.usage().noteSubmit(target)
	return op.click(target, clickOptions{presses: 1})
}
