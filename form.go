package drover

import (
	"context"
	"errors"
	"slices"
	"strings"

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
	var entered []entry
	given := map[string][]string{}
	for i, field := range fields {
		isLast := i+1 == len(fields)
		// A list takes the values that follow each other together.
		if given[field.Label] = append(given[field.Label], field.Value); !isLast && fields[i+1].Label == field.Label {
			continue
		}
		step(field.Label, func(op *operation) error {
			now, err := op.fillField(field, given[field.Label])
			if err != nil {
				return err
			}
			for j := i; j >= 0 && fields[j].Label == field.Label; j-- {
				filled = append(filled, field.Label)
			}
			entered = slices.DeleteFunc(entered, func(e entry) bool { return e.element == now.element || e.Label == now.Label })
			// The last text is judged again too, since the page may have drawn its field anew and empty.
			if (!isLast || (submit != "" && !now.isChoice)) && now.doc != nil && op.noteHeld(&now) {
				entered = append(entered, now)
			}
			return nil
		})
	}
	for _, e := range entered {
		if p.Dialog() == nil {
			step(e.Label, func(op *operation) error { return op.requireStillHeld(e) })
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

// fieldKind is what the engine makes of a form's field; see its widgets/steps.ts.
type fieldKind struct {
	ID      int    `json:"id"`
	Kind    string `json:"kind"`
	Single  bool   `json:"single"`
	Typable bool   `json:"typable"`
}

// fieldNamed finds a field by its label, its name or its ref.
func (p *Page) fieldNamed(label string) Locator {
	if _, isRef := selector.RefNumber(label); isRef {
		return p.Find(label)
	}
	return p.Root().then("label="+selector.Quote(label), nil, selector.Step{Kind: selector.Field, Value: label})
}

// fillField sets one field. A list that takes several options gets all that have been given for its label.
func (op *operation) fillField(field FormField, given []string) (entry, error) {
	l := op.page.fieldNamed(field.Label)
	var found fieldKind
	d, err := op.poll(l, "fieldKind", nil, &found)
	if err != nil {
		return entry{}, err
	}
	op.usage().noteField(field.Label, found.Kind)
	choice := entry{element: element{d, found.ID}, FormField: field, isChoice: true}
	// A field for a date or a time takes any, also when its list suggests some.
	mayType := found.Typable && len(given) == 1 && fieldvalue.IsMoment(field.Value)
	switch _, isDate := fieldvalue.ParseDate(field.Value); {
	case found.Kind == "select", found.Kind == "date" && !isDate && !mayType:
		if found.Single {
			given = []string{field.Value}
		}
		err := op.choose(op.page.at(choice.element), widget.Choice{Values: given, LastWins: true, Optional: mayType})
		if !mayType || CodeOf(err) != NoMatch {
			return choice, err
		}
	case found.Kind == "check":
		wanted, known := map[string]bool{
			"true": true, "yes": true, "on": true, "1": true, "checked": true,
			"false": false, "no": false, "off": false, "0": false, "unchecked": false,
		}[strings.ToLower(field.Value)]
		if !known {
			return choice, Errorf(InvalidArgument, "it is a checkbox, which takes true or false")
		}
		return choice, op.click(op.page.at(choice.element), clickOptions{presses: 1, check: &wanted})
	}
	if len(given) > 1 {
		op.note(textfit.Quote(field.Label) + " takes one text, and has only the last that was given")
	}
	err = op.fill(l, field.Value, fillOptions{leaves: true})
	return entry{element: op.filled, FormField: field, holds: op.outcome.Field}, err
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
	return op.click(target, clickOptions{presses: 1, lingers: true})
}
