package drover

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/fieldvalue"
	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/textfit"
	"github.com/drover-browser/drover/internal/widget"
)

// Select makes a list hold these options and no others, and verifies that. It finds each by value, else by label, in a native
// select, a custom list, a radio group or a grid's cell. In a cascade the values are the path to one option.
func (l Locator) Select(ctx context.Context, values ...string) error {
	return l.choose(ctx, widget.Choice{Values: values}, len(values) == 0)
}

// SelectIndex is [Locator.Select] by the options' places in the list, counted from 0.
func (l Locator) SelectIndex(ctx context.Context, indexes ...int) error {
	return l.choose(ctx, widget.Choice{Indexes: indexes}, len(indexes) == 0 || slices.Min(indexes) < 0)
}

// SelectNone empties a list. One that must hold an option is [NotActionable].
func (l Locator) SelectNone(ctx context.Context) error { return l.choose(ctx, widget.Choice{}, false) }

func (l Locator) choose(ctx context.Context, choice widget.Choice, invalid bool) error {
	return l.page.act(ctx, l.named("select"), func(op *operation) error {
		if invalid {
			return Errorf(InvalidArgument, "no value was given, or an index below 0")
		}
		return op.choose(l, choice)
	})
}

// chooser is what the engine made of a list; see its widgets/choose.ts.
type chooser struct {
	ID      int      `json:"id"`
	Kind    string   `json:"kind"`
	Values  []string `json:"values"`
	Secret  bool     `json:"secret"`
	StandIn *struct {
		ID     int      `json:"id"`
		Labels []string `json:"labels"`
	} `json:"standIn"`
}

func (op *operation) choose(l Locator, choice widget.Choice) error {
	var found chooser
	h := hand{op: op}
	err := op.perform(l, func(arming args) (_ *delivery, err error) {
		arming["values"], arming["indexes"] = append([]string{}, choice.Values...), append([]int{}, choice.Indexes...)
		arming[throughFrames], found = true, chooser{}
		if h.doc, err = op.ask(l, "choose", arming, &found); err != nil || found.Kind != "native" {
			return nil, err
		}
		return &delivery{on: element{h.doc, found.ID}, unguarded: true, read: "values", assumed: actionResult{Values: found.Values},
			verify: func(seen actionResult) error { return op.verifySelected(found.Values, seen.Values, found.Secret) }}, nil
	})
	switch {
	case err != nil || h.doc == nil || h.Interrupted():
		return err
	case found.Kind == "cell":
		set := func(c widget.Cell) error { return op.choose(op.page.at(element{h.doc, c.Editor}), choice) }
		_, err = widget.EditCell(h, found.ID, set, func(text string) bool {
			return slices.ContainsFunc(append(choice.Values, op.outcome.Field.Value), func(value string) bool { return fieldvalue.Kept(value, text) })
		})
		return err
	case found.StandIn != nil:
		return widget.Follow(h, found.StandIn.ID, found.StandIn.Labels)
	case found.Kind == "list":
		values, err := widget.Choose(h, found.ID, choice)
		op.outcome.Field = chosenValue(values, found.Secret)
		return err
	}
	return nil
}

func chosenValue(values []string, isSecret bool) *FieldValue {
	field := &FieldValue{Value: strings.Join(values, ","), Secret: isSecret}
	if isSecret && field.Value != "" {
		field.Value = secret.Mask
	}
	return field
}

func (op *operation) verifySelected(wanted, got []string, isSecret bool) error {
	field := chosenValue(got, isSecret)
	if !slices.Equal(wanted, got) {
		return Errorf(NotApplied, "the option was chosen, but the page changed the selection to %s", textfit.Quote(field.Value)).
			WithHint("take a snapshot to see why; a list of commands goes back by itself once it has run one")
	}
	op.outcome.Field = field
	return nil
}

// hand is an operation as [widget.Hand]: each of its inputs goes through the action loop.
type hand struct {
	op  *operation
	doc *document
}

func (h hand) Ask(method string, with args, result any) error {
	return h.op.callIn(h.doc, method, with, result)
}

func (h hand) Click(id int, how widget.Click) error {
	options := clickOptions{presses: 1, isStep: true}
	if how.Double {
		options.presses = 2
	}
	if how.Adding {
		options.modifiers = "ControlOrMeta"
	}
	h.op.once = how.Once
	defer func() { h.op.once = false }()
	return h.step(func() error { return h.op.click(h.op.page.at(element{h.doc, id}), options) })
}

func (h hand) Press(id int, chords ...string) error {
	return h.send("takeKeys", args{"id": id}, func() error {
		for _, chord := range chords {
			h.op.renew()
			if err := h.op.pressIn(h.doc, chord); err != nil {
				return err
			}
		}
		return nil
	})
}

func (h hand) Type(id int, text string) error {
	return h.send("takeKeys", args{"id": id, "replace": true}, func() error {
		if text == "" {
			return h.op.pressIn(h.doc, "Backspace")
		}
		return h.op.typeKeys(h.doc, text)
	})
}

func (h hand) Insert(id int, text string) error {
	return h.send("takeKeys", args{"id": id}, func() error { return h.op.input(h.doc, driver.Text(text)) })
}

func (h hand) Blur(id int) error { return h.send("leave", args{"id": id}, nil) }

func (h hand) ClickBeside(id int) error { return h.send("clickBeside", args{"id": id}, nil) }

// send has an engine method get the page ready, and then sends the input.
func (h hand) send(method string, with args, input func() error) error {
	id, _ := with["id"].(int)
	return h.step(func() error {
		return h.op.perform(h.op.page.Root(), func(arming args) (*delivery, error) {
			maps.Copy(arming, with)
			return &delivery{on: element{h.doc, id}, send: input, unguarded: input == nil || id == 0}, h.Ask(method, arming, nil)
		})
	})
}

// step gives input, unless earlier input has opened a dialog or left the page.
func (h hand) step(give func() error) error {
	if h.Interrupted() {
		return Errorf(NotApplied, "the page opened a dialog or was left before all of the value was in").WithHint("see what it shows, then give the rest")
	}
	err := give()
	if err == nil {
		h.op.renew()
	}
	return err
}

func (h hand) Retry(attempt func() error) error { return h.op.retry(attempt) }

func (h hand) Timeout() time.Duration { return h.op.settings.Timeout }

func (h hand) Interrupted() bool {
	_, gone := h.op.frameOf(h.doc)
	return gone != nil || h.op.life.Err() != nil
}

func (h hand) Briefly(work func(widget.Hand)) {
	// The failure's message tells how long it was waited for.
	timeout, deadline := h.op.timeout, h.op.deadline
	h.op.allow(h.op.page.stretch(2 * grace))
	work(h)
	h.op.timeout, h.op.deadline = timeout, deadline
}
