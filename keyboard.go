package drover

import (
	"context"
	"runtime"
	"slices"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/keys"
	"github.com/drover-browser/drover/internal/notify"
)

// CheckKey returns the error that pressing a key or chord would give for its name, without a browser.
func CheckKey(chord string) error {
	_, err := parseChord(chord)
	return err
}

func parseChord(chord string) ([]keys.Key, error) {
	parsed, err := keys.ParseChord(chord)
	if err != nil {
		return nil, Errorf(InvalidArgument, "%w", err).WithHint("a key is one character or a name such as Enter, Tab, Escape or ArrowDown; for text, use type")
	}
	return parsed, nil
}

// Press presses a key or a chord, such as "Enter" or "Control+a", wherever the focus is.
func (p *Page) Press(ctx context.Context, chord string) error {
	return p.Root().pressKeys(ctx, "press "+chord, chord, true, true)
}

// KeyDown presses a key and holds it. A modifier applies to later keys and clicks.
func (p *Page) KeyDown(ctx context.Context, key string) error { return p.Root().KeyDown(ctx, key) }

// KeyUp releases a key.
func (p *Page) KeyUp(ctx context.Context, key string) error { return p.Root().KeyUp(ctx, key) }

// Press focuses the element and presses a key or a chord in it.
func (l Locator) Press(ctx context.Context, chord string) error {
	return l.pressKeys(ctx, l.named("press "+chord), chord, true, true)
}

// KeyDown focuses the element, then is [Page.KeyDown].
func (l Locator) KeyDown(ctx context.Context, key string) error {
	return l.pressKeys(ctx, l.named("key down "+key), key, true, false)
}

// KeyUp focuses the element, then is [Page.KeyUp].
func (l Locator) KeyUp(ctx context.Context, key string) error {
	return l.pressKeys(ctx, l.named("key up "+key), key, false, true)
}

// Focus gives the element the focus, with the caret at its end.
func (l Locator) Focus(ctx context.Context) error {
	return l.page.act(ctx, l.named("focus"), func(op *operation) error {
		return op.perform(l, func(arming args) (*delivery, error) {
			on, err := op.focus(l, arming)
			return &delivery{on: on, unguarded: true}, err
		})
	})
}

func (op *operation) focus(l Locator, arming args) (element, error) {
	var focused struct {
		ID int `json:"id"`
	}
	arming[throughFrames] = true
	d, err := op.ask(l, "focus", arming, &focused)
	return element{d, focused.ID}, err
}

type focusHolder struct {
	Kind    string        `json:"kind"`
	Element *engine.Brief `json:"element"`
	Secret  bool          `json:"secret"`
}

// findFocus follows the focus down through frames, and arms the guard where it ends.
func (op *operation) findFocus(arming args) (element, focusHolder, error) {
	for f := op.page.main; ; {
		var holder focusHolder
		d, err := op.call(f, "focusNow", arming, &holder)
		if err != nil || holder.Element == nil {
			return element{doc: d}, holder, err
		}
		if holder.Kind != "frame" {
			return element{d, holder.Element.ID}, holder, nil
		}
		if f, err = op.enter(element{d, holder.Element.ID}); err != nil {
			return element{}, holder, err
		}
	}
}

func (l Locator) pressKeys(ctx context.Context, name, chord string, down, up bool) error {
	return l.page.act(ctx, name, func(op *operation) error { return op.press(l, chord, down, up) })
}

func (op *operation) press(l Locator, chord string, down, up bool) error {
	parsed, err := parseChord(chord)
	if err != nil {
		return err
	}
	return op.perform(l, func(arming args) (*delivery, error) {
		d := &delivery{unguarded: !down || len(l.steps) == 0}
		parsed, err := op.onItsSystem(parsed)
		if err != nil {
			return nil, err
		}
		if arming["keepCaret"] = true; len(l.steps) > 0 || l.err != nil {
			d.on, err = op.focus(l, arming)
		} else {
			d.on, _, err = op.findFocus(arming)
		}
		d.send = func() error { return op.input(d.on.doc, op.page.keyEvents(parsed, down, up)...) }
		return d, err
	})
}

// onItsSystem replaces ControlOrMeta by the key that shortcuts take where the browser runs, which need not be here.
func (op *operation) onItsSystem(chord []keys.Key) ([]keys.Key, error) {
	either := keys.Named(keys.ControlOrMeta)
	if !slices.Contains(chord, either) {
		return chord, nil
	}
	var platform string
	if p := op.page; p.context.browser.info.Remote != "" || p.context.browser.info.Attached {
		var err error
		if platform, err = p.driver.Run(op.ctx, p.main.id, "navigator.platform"); err != nil {
			return nil, err
		}
	}
	chord = slices.Clone(chord)
	for i, key := range chord {
		if key == either {
			chord[i] = keys.ForShortcuts(platform, runtime.GOOS)
		}
	}
	return chord, nil
}

// keyEvents gives the presses of a chord's keys and their releases in reverse, and tracks the modifiers.
func (p *Page) keyEvents(chord []keys.Key, down, up bool) (events []driver.InputEvent) {
	p.context.mu.Lock()
	defer p.context.mu.Unlock()
	add := func(key keys.Key, down bool) {
		if down {
			p.modifiers |= key.Modifier
		} else {
			p.modifiers &^= key.Modifier
		}
		modifiers := p.modifiers
		if modifiers&keys.Shift != 0 {
			key = key.WithShift()
		} else if key.Shifted && modifiers == 0 {
			modifiers = keys.Shift
		}
		events = append(events, driver.Key{Key: key, Down: down, Modifiers: modifiers})
	}
	for _, key := range chord {
		if down {
			add(key, true)
		}
	}
	for _, key := range slices.Backward(chord) {
		if up {
			add(key, false)
		}
	}
	return events
}

// holding runs work with modifier keys held, and tells it all that are.
func (op *operation) holding(d *document, held []keys.Key, work func(keys.Modifiers) error) error {
	p := op.page
	var err error
	if len(held) > 0 {
		err = op.input(d, p.keyEvents(held, true, false)...)
		defer func() {
			_ = p.driver.Input(op.ctx, p.main.id, p.keyEvents(held, false, true)...) // the page may have been left
		}()
	}
	if err != nil {
		return err
	}
	return work(notify.Read(&p.context.mu, func() keys.Modifiers { return p.modifiers }))
}
