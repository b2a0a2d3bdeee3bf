package drover

import (
	"context"
	"slices"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/fieldvalue"
	"github.com/drover-browser/drover/internal/keys"
	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/textfit"
	"github.com/drover-browser/drover/internal/widget"
)

// FillOption changes how a field is filled.
type FillOption func(*fillOptions)

type fillOptions struct {
	submit, secret bool
	// leaves is set when the field is left, and what it opens closed, before it is judged.
	leaves bool
	// replace is the passage to change.
	replace *string
}

// Submit presses Enter in the focused field once the value is in.
func Submit() FillOption { return func(o *fillOptions) { o.submit = true } }

// Secret keeps the value out of every result, snapshot and error, whatever the field is called.
func Secret() FillOption { return func(o *fillOptions) { o.secret = true } }

// Replace changes one passage of the field's text to the value, and nothing else.
// The error is [NoMatch] if the passage is not there, and [Ambiguous] if it is there more than once.
func Replace(passage string) FillOption { return func(o *fillOptions) { o.replace = &passage } }

// Fill sets an input, a text area, an editor, a slider, a date in segments or with a calendar, a split code or a grid's cell,
// and reads it back. The page may reformat the value; if it loses any of it, the error is [NotApplied].
func (l Locator) Fill(ctx context.Context, value string, options ...FillOption) error {
	var how fillOptions
	for _, option := range options {
		option(&how)
	}
	return l.page.act(ctx, l.named("fill"), func(op *operation) error { return op.fill(l, value, how) })
}

// Clear empties a field.
func (l Locator) Clear(ctx context.Context) error {
	return l.page.act(ctx, l.named("clear"), func(op *operation) error { return op.fill(l, "", fillOptions{}) })
}

// SelectText selects a passage of a field, an editor or plain text, or with "" all of it, so that a toolbar or a key acts on it.
// It returns what is selected. The error is [NoMatch] if the passage is not there, and [Ambiguous] if it is there more than once.
func (l Locator) SelectText(ctx context.Context, passage string) (text string, err error) {
	err = l.page.act(ctx, l.named("select-text"), func(op *operation) error {
		h, holder, err := op.findText(l, false)
		if err != nil {
			return err
		}
		if text, err = widget.SelectText(h, holder.ID, holder.Mode == "editor", passage); holder.Secret {
			text = secret.Mask
		}
		return err
	})
	return l.page.context.secrets.Mask(text), err
}

// field is one that is ready for its value; see the engine's fields.ts.
type field struct {
	ID     int    `json:"id"`
	Mode   string `json:"mode"`
	Type   string `json:"type"`
	Value  string `json:"value"`
	Secret bool   `json:"secret"`
	// TakenOnLeaving is set when the page may not take the value until the field is left.
	TakenOnLeaving bool `json:"takenOnLeaving"`
	// EndsByKey is set for a slider's input, whose page may take a value only from a key.
	EndsByKey bool `json:"endsByKey"`
	// Chips are the values that a list holds beside the field's text.
	Chips []string `json:"chips"`
	// HasChoice is set for the field of a list that shows a choice.
	HasChoice bool `json:"hasChoice"`
}

func (op *operation) findText(l Locator, edits bool) (h hand, holder field, err error) {
	d, err := op.poll(l, "textHolder", args{"edits": edits, "lenient": true, throughFrames: true}, &holder)
	return hand{op, d}, holder, err
}

func (op *operation) fill(l Locator, value string, how fillOptions) error {
	if how.secret {
		op.page.context.secrets.Declare(value)
	}
	set := op.fillWhole
	if how.replace != nil {
		set = op.fillPassage
	}
	f, err := set(l, value, how)
	h := hand{op, op.filled.doc}
	if err == nil && len(f.Chips) > 0 && !f.Secret && !how.submit && (!how.leaves || value == "") {
		op.note("that is only the text beside the field's values (" + op.listed(f.Chips) + "); select changes those, or Enter adds to them")
	} else if err == nil && f.HasChoice && value != "" && !how.submit && !how.leaves {
		op.note("that is only the text in a list's field; select chooses an option")
	}
	switch {
	case err != nil || h.doc == nil || f.Mode == "cell": // ending a cell's edit was its Enter
		return err
	case h.Interrupted() && how.submit && op.life.Err() == nil:
		op.note("the page was left as soon as the value was in, so Enter was not pressed")
		return nil
	case how.submit:
		return op.submit(op.filled)
	case h.Interrupted() || !how.leaves && !f.TakenOnLeaving:
		return nil
	}
	return op.leave(h, value, !how.leaves)
}

// listed joins a field's values for a message.
func (op *operation) listed(values []string) string {
	return textfit.Cut(op.page.context.secrets.Mask(strings.Join(values, ", ")), 100)
}

// leave takes the focus out of the field that was filled, and judges what the page has made of the value then.
func (op *operation) leave(h hand, value string, returns bool) error {
	closed, err := widget.Leave(h, op.filled.id)
	if !closed {
		op.note("a popup that a field opened is still open")
	}
	if err != nil || h.Interrupted() {
		return err
	}
	if err := op.requireKept(op.filled, value, "when the field was left"); err != nil || !returns {
		return err
	}
	_ = h.Ask("refocus", nil, nil) // a field that has gone keeps no focus
	return nil
}

func (op *operation) fillWhole(l Locator, value string, how fillOptions) (f field, err error) {
	date, isDate := fieldvalue.ParseDate(value)
	err = op.perform(l, func(arming args) (*delivery, error) {
		arming["value"], arming["secret"], arming["date"], arming["leaves"], arming[throughFrames] = value, how.secret, isDate, how.leaves, true
		arming["moment"], f = fieldvalue.IsMoment(value), field{}
		doc, err := op.ask(l, "prepareFill", arming, &f)
		if err != nil {
			return nil, err
		}
		if f.Secret = f.Secret || how.secret; f.Secret {
			op.page.context.secrets.Add(value)
		}
		op.filled = element{doc, f.ID}
		return op.planFill(l, f, value), nil
	})
	h, got := hand{op, op.filled.doc}, ""
	if err == nil && f.EndsByKey && !h.Interrupted() {
		err = widget.Nudge(h, f.ID)
	}
	if err != nil || f.Mode == "insert" || f.Mode == "set" {
		return f, err
	}
	switch f.Mode {
	case "editor":
		return f, op.fillCode(h, f, value)
	case "rich":
		if _, err := widget.ReplacePassage(h, f.ID, true, "", value); err != nil {
			return f, err
		}
		return f, op.awaitValue(h, f, value)
	case "slider":
		got, err = widget.Slide(h, f.ID, value)
	case "parts":
		got, err = widget.FillParts(h, f.ID, value, f.Secret)
	case "calendar":
		got, err = widget.PickDate(h, f.ID, date)
	case "cell":
		got, err = widget.EditCell(h, f.ID, func(c widget.Cell) error {
			editor := op.page.at(element{h.doc, c.Editor})
			if c.Chooses {
				return op.choose(editor, widget.Choice{Values: []string{value}})
			}
			_, err := op.fillWhole(editor, value, how)
			return err
		}, func(text string) bool { return fieldvalue.Kept(value, text) })
		op.filled = element{h.doc, f.ID}
	}
	if err == nil {
		op.outcome.Field = f.holding(value, got)
	}
	return f, err
}

// planFill gives the input for a plain field, and nil for any other kind.
func (op *operation) planFill(l Locator, f field, value string) *delivery {
	doc := op.filled.doc
	d := &delivery{on: op.filled, read: "value"}
	if frame, _ := op.frameOf(doc); frame == op.page.main {
		d.steps = l.steps
	}
	d.verify = func(seen actionResult) error {
		if seen.ID != 0 {
			op.filled.id = seen.ID
		}
		return op.verifyValue(f, value, seen)
	}
	switch {
	case f.Mode == "set":
		d.unguarded, d.assumed = true, actionResult{Value: &f.Value}
	case f.Mode != "insert":
		return nil
	case value != "":
		d.reports = true
		d.send = func() error { return op.input(doc, driver.Text(value)) }
	case f.Value != "" || f.Type == "number": // a number input hides text that is not a number
		d.send = func() error { return op.pressIn(doc, "Backspace") }
	}
	return d
}

func (op *operation) fillPassage(l Locator, value string, how fillOptions) (field, error) {
	if *how.replace == "" {
		return field{}, Errorf(InvalidArgument, "the passage to replace is empty").WithHint("give the text that is there now")
	}
	h, f, err := op.findText(l, true)
	if err != nil {
		return f, err
	}
	if op.filled, f.Secret = (element{h.doc, f.ID}), f.Secret || how.secret; f.Secret {
		op.page.context.secrets.Add(value)
		op.page.context.secrets.Declare(*how.replace)
	}
	if f.Mode == "editor" {
		text, err := widget.ReadCode(h, f.ID)
		if err != nil {
			return f, err
		}
		before, after, err := widget.Cut(text, *how.replace)
		if err != nil {
			return f, err
		}
		return f, op.fillCode(h, f, before+value+after)
	}
	old, err := widget.ReplacePassage(h, f.ID, f.Mode == "rich", *how.replace, value)
	if err != nil {
		return f, err
	}
	whole := old.Before + value + old.After
	if err := op.awaitValue(h, f, whole); err != nil {
		return f, err
	}
	// The passage's surroundings were read with other breaks between their blocks than the value has.
	if got := op.outcome.Field; got != nil && f.Mode == "rich" && slices.Equal(strings.Fields(whole), strings.Fields(got.Value)) {
		got.Changed = false
	}
	return f, nil
}

func (op *operation) fillCode(h hand, f field, text string) error {
	got, err := widget.WriteCode(h, f.ID, text)
	if err != nil {
		return err
	}
	if strings.Trim(text, "\r\n") == "" && got == "" {
		got = text
	}
	return op.verifyValue(f, text, actionResult{Value: &got})
}

// awaitValue waits until a field that has had its input holds a value.
func (op *operation) awaitValue(h hand, f field, wanted string) error {
	return widget.Verify(h, func() error {
		var seen actionResult
		if err := h.Ask("state", args{"id": f.ID, "read": "value"}, &seen); err != nil {
			return err
		}
		return op.verifyValue(f, wanted, seen)
	})
}

// holding is the result for a field that took a value.
func (f field) holding(wanted, got string) *FieldValue {
	result := &FieldValue{Value: got, Changed: !fieldvalue.Same(wanted, got), Secret: f.Secret}
	if f.Secret && got != "" {
		result.Value = secret.Mask
	}
	return result
}

// pressIn presses a chord of named keys as part of a larger action.
func (op *operation) pressIn(d *document, chord string) error {
	parsed, err := keys.ParseChord(chord)
	if err == nil {
		parsed, err = op.onItsSystem(parsed)
	}
	if err != nil {
		return err
	}
	return op.input(d, op.page.keyEvents(parsed, true, true)...)
}

func (op *operation) verifyValue(f field, wanted string, seen actionResult) error {
	if seen.Value == nil {
		return Errorf(NotApplied, "the page was left before the value could be read back").WithHint("take a snapshot to see where it went")
	}
	got := *seen.Value
	if f.Secret {
		op.page.context.secrets.Add(got) // the page may have cut or reformatted it
	}
	result := f.holding(wanted, got)
	mayReformat := (f.Mode == "insert" && f.Type != "password") || f.Mode == "rich"
	// The browser writes a date or a colour in its own way, and the engine has checked that it understood.
	if !result.Changed || (f.Mode == "set" && got == f.Value) || (mayReformat && fieldvalue.Kept(wanted, got)) {
		op.outcome.Field = result
		return nil
	}
	holds := textfit.Quote(textfit.Cut(got, 120))
	if f.Secret {
		holds = "something else"
	}
	e := Errorf(NotApplied, "the text was sent, but the field holds %s", holds).With("value", textfit.Cut(result.Value, 200))
	if got != "" && strings.HasPrefix(wanted, got) {
		return e.WithHint("the field takes no more than that")
	}
	if f.Mode == "insert" && f.Value != "" && wanted != "" {
		// Some masks work out the edit by comparing with the old text, and go wrong when the two are alike.
		return e.WithHint("the page refused or rewrote the value; clear a masked field first, or if it reacts only to keys, click it and use type")
	}
	return e.WithHint("the page refused or rewrote the value; if the field reacts only to keys, click it and use type")
}

// submit presses Enter where the focus is, provided that the page has not given it to something that is no field.
func (op *operation) submit(filled element) error {
	return op.perform(op.page.Root(), func(arming args) (*delivery, error) {
		on, holder, err := op.findFocus(arming)
		if err == nil && on != filled && holder.Kind != "field" {
			arming["keepCaret"] = true
			on, err = op.focus(op.page.at(filled), arming)
		}
		return &delivery{on: on, send: func() error { return op.pressIn(on.doc, "Enter") }}, err
	})
}
