package drover

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/fieldvalue"
	"github.com/drover-browser/drover/internal/keys"
)

// Type presses a key for each character of the text, wherever the focus is.
// It fails if nothing would take the keys, or if the focused field dropped them.
func (p *Page) Type(ctx context.Context, text string) error {
	return p.act(ctx, "type", func(op *operation) error {
		return op.perform(p.Root(), func(arming args) (*delivery, error) {
			on, holder, err := op.findFocus(arming)
			if err == nil {
				err = op.requireTaker(on.doc, holder)
			}
			if err != nil {
				return nil, err
			}
			if holder.Secret {
				p.context.secrets.Add(strings.TrimRight(text, "\r\n\t"))
			}
			d := &delivery{on: on, unguarded: true, send: func() error { return op.typeKeys(on.doc, text) }}
			if holder.Kind == "field" && !strings.ContainsAny(text, "\r\n\t") {
				d.read, d.verify = "typed", func(seen aftermath) error { return verifyTyped(holder.Element, text, seen) }
			}
			return d, nil
		})
	})
}

func (op *operation) requireTaker(d *document, holder focusHolder) error {
	if holder.Kind == "readonly" {
		return (&refusal{doc: d, Problem: engine.Problem{Reason: "readonly", Element: holder.Element}}).notActionable()
	}
	if holder.Kind == "button" {
		return Errorf(NotActionable, "the focus is on %s, which takes no text", spoken(holder.Element)).With("reason", "wrong-kind").
			WithHint("click or focus a field first; for a shortcut, use press").forNow()
	}
	finder, ok := op.page.driver.(driver.ListenerFinder)
	if holder.Kind != "nothing" {
		return nil
	}
	const toThePage = "no field has the focus, so the keys went to the page itself"
	if !ok {
		op.outcome.Note = toThePage
		return nil
	}
	f, err := op.frameOf(d)
	if err != nil {
		return err
	}
	for _, target := range []string{"window", "document", "document.body"} {
		if listens, err := finder.Listens(op.ctx, f.id, target, []string{"keydown", "keypress", "keyup"}); listens || err != nil {
			op.outcome.Note = toThePage
			return err
		}
	}
	return Errorf(NotActionable, "nothing has the focus, and the page does not listen for keys").With("reason", "wrong-kind").
		WithHint("click or focus a field first, or use fill").forNow()
}

// typeKeys waits for each key before the next, since a page may move the focus between them.
func (op *operation) typeKeys(d *document, text string) error {
	typed := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	for i, r := range typed {
		// The timeout is for a page that stalls, not for a long text.
		if time.Until(op.deadline) < op.settings.Timeout/2 {
			op.allow(op.settings.Timeout)
		}
		err := op.input(d, op.page.keyEvents([]keys.Key{keys.ForRune(r)}, true, true)...)
		switch {
		case errors.Is(err, driver.ErrNoDocument):
			return Errorf(NotApplied, "only %d of %d keys were sent: then the page was left", i, len(typed)).WithHint("take a snapshot, then type the rest")
		case errors.Is(err, errDialog) && i < len(typed)-1:
			return Errorf(NotApplied, "the page opened a dialog at about key %d of %d, and the rest was not sent", i+1, len(typed)).With("dialog", op.page.Dialog()).
				WithHint("answer it, see what the field holds, then type the rest; --on-dialog answers as it goes")
		case err != nil:
			return err
		}
	}
	return nil
}

func verifyTyped(field *engine.Brief, text string, seen aftermath) error {
	if seen.Value == nil || !seen.Focused || fieldvalue.Holds(*seen.Value, text) {
		return nil
	}
	// A tag input moves what was typed out of the field, word by word.
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ' ' || r == ';' })
	if len(words) > 0 && words[0] != text && !slices.ContainsFunc(words, func(word string) bool { return !fieldvalue.Holds(seen.Around+*seen.Value, word) }) {
		return nil
	}
	return Errorf(NotApplied, "the keys were sent, but %s dropped some or all of them", spoken(field)).WithHint("`value` shows what it holds")
}
