package drover

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/keys"
	"github.com/drover-browser/drover/internal/notify"
)

// ClickOption changes how a click is made.
type ClickOption func(*clickOptions)

type clickOptions struct {
	button, modifiers string
	// presses is 0 for a hover.
	presses int
	// check is the state that a checkbox should end in.
	check    *bool
	position *Point
	// touch makes it a tap, and mouse keeps it from being one, on any device.
	touch, mouse bool
	// confirms has a tab, option or radio button that was clicked looked at afterwards.
	confirms bool
	// lingers keeps the button down for the short timers that its press sets, in which some pages take a field's value.
	lingers bool
	// isStep is set for one step in setting a control, which is judged by what it then holds.
	isStep bool
}

// Point is a place or a distance in CSS pixels.
type Point struct{ X, Y float64 }

// inside gives the point as the engine takes a place within an element, or nil for none.
func (p *Point) inside() (*driver.Point, error) {
	if p == nil {
		return nil, nil
	}
	if !(p.X >= 0 && p.Y >= 0) || math.IsInf(p.X+p.Y, 0) {
		return nil, Errorf(InvalidArgument, "a position cannot be %g,%g: it counts from the element's top left corner", p.X, p.Y)
	}
	return &driver.Point{p.X, p.Y}, nil
}

// At aims at a point of the element, in CSS pixels from its top left corner.
func At(x, y float64) ClickOption { return func(o *clickOptions) { o.position = &Point{x, y} } }

// Button clicks with "left", "middle" or "right".
func Button(name string) ClickOption { return func(o *clickOptions) { o.button = name } }

// Modifiers holds keys such as "Control+Shift" during the click.
func Modifiers(names string) ClickOption { return func(o *clickOptions) { o.modifiers = names } }

// ByMouse clicks with the mouse also on an emulated touch device.
func ByMouse() ClickOption { return func(o *clickOptions) { o.mouse = true } }

// Click clicks the element once it is visible, enabled, still and on top. A press that would
// land on anything else is stopped before the page sees it; one that landed is never repeated.
// On an emulated touch device it is a tap.
func (l Locator) Click(ctx context.Context, options ...ClickOption) error {
	return l.point(ctx, "click", clickOptions{presses: 1, confirms: true}, options)
}

// Tap is [Locator.Click] with a finger.
func (l Locator) Tap(ctx context.Context, options ...ClickOption) error {
	return l.point(ctx, "tap", clickOptions{presses: 1, confirms: true, touch: true}, options)
}

// DoubleClick is [Locator.Click] with two presses.
func (l Locator) DoubleClick(ctx context.Context, options ...ClickOption) error {
	return l.point(ctx, "dblclick", clickOptions{presses: 2}, options)
}

// Hover moves the pointer onto the element.
func (l Locator) Hover(ctx context.Context, options ...ClickOption) error {
	return l.point(ctx, "hover", clickOptions{}, options)
}

// Check ticks a checkbox, radio button or switch unless it is ticked, and verifies that it stays so.
func (l Locator) Check(ctx context.Context) error {
	return l.point(ctx, "check", clickOptions{presses: 1, check: new(true)}, nil)
}

// Uncheck is the reverse of [Locator.Check].
func (l Locator) Uncheck(ctx context.Context) error {
	return l.point(ctx, "uncheck", clickOptions{presses: 1, check: new(false)}, nil)
}

func (l Locator) point(ctx context.Context, verb string, how clickOptions, options []ClickOption) error {
	for _, option := range options {
		option(&how)
	}
	return l.page.act(ctx, l.named(verb), func(op *operation) error { return op.click(l, how) })
}

func (op *operation) click(l Locator, how clickOptions) error {
	held, err := keys.ParseModifiers(how.modifiers)
	if err != nil {
		return Errorf(InvalidArgument, "%w", err)
	}
	if how.button, err = mouseButton(how.button); err != nil {
		return err
	}
	position, err := how.position.inside()
	if err != nil {
		return err
	}
	if how.touch, err = op.usesFinger(how); err != nil {
		return err
	}
	if how.presses == 0 && len(op.page.heldButtons()) > 0 {
		return op.carryTo(l, position)
	}
	var at *spot
	pressed := false
	err = op.perform(l, func(arming args) (*delivery, error) {
		held, err := op.onItsSystem(held)
		if err != nil {
			return nil, err
		}
		if arming["hover"] = how.presses == 0; how.check != nil {
			arming["check"] = *how.check
		}
		arming["single"], arming["position"], arming["touch"] = how.presses == 1, position, how.touch
		// After a miss the page is known to shift, so the pointer goes ahead of the press.
		if at, err = op.aim(l, arming, pressed || how.presses == 0); err != nil || at == nil {
			return nil, err
		}
		d := &delivery{on: at.element, around: at.around, unguarded: how.presses == 0, reports: how.presses == 1 && how.button == "left"}
		if how.presses > 0 {
			d.awaitsTimers, d.isStep = at.mayCloseDialog || how.lingers, how.isStep
			d.send = func() error {
				pressed = true
				return op.holding(at.doc, held, func(modifiers keys.Modifiers) error {
					if how.touch {
						return op.tap(at, modifiers)
					}
					events := at.clicks(how.button, how.presses, modifiers)
					if last := len(events) - 1; how.lingers {
						if err := op.input(at.doc, events[:last]...); err != nil {
							return err
						}
						op.holdPress(at.doc, shortPress)
						events = events[last:]
					}
					return op.input(at.doc, events...)
				})
			}
		}
		if how.check != nil {
			d.read, d.verify = "checked", func(seen actionResult) error { return verifyChecked(*how.check, seen) }
		}
		return d, nil
	})
	if err == nil && how.confirms && how.button == "left" && at != nil && at.selects != 0 {
		op.confirmSelected(element{at.doc, at.selects})
	}
	return err
}

// usesFinger reports whether a click is made by touch: when it is asked to be, or is a plain one on a touch device.
func (op *operation) usesFinger(how clickOptions) (bool, error) {
	emulates := op.page.can.EmulatesTouch
	switch {
	case how.touch && emulates == nil:
		return false, fault.ChromiumOnly("send touches")
	case how.touch && how.button != "left":
		return false, Errorf(InvalidArgument, "a tap has no %s button", how.button)
	}
	return how.touch || (!how.mouse && how.presses == 1 && how.button == "left" && emulates != nil && emulates()), nil
}

func (op *operation) tap(at *spot, modifiers keys.Modifiers) error {
	err := op.input(at.doc, driver.Touch{Action: driver.Press, At: at.at, Modifiers: modifiers}, driver.Touch{Action: driver.Release, Modifiers: modifiers})
	if err != nil {
		return err
	}
	return op.unlessLeaving(at.doc, func(op *operation) error { return op.callIn(at.doc, "tapEnd", nil, nil) })
}

// A page that selects what was clicked has done so within this time of its requests' end.
const selectionTimeout = time.Second

// confirmSelected notes a tab, option or radio button that a click has left unselected. One that has gone has done its work.
func (op *operation) confirmSelected(choice element) {
	for giveUpAt := time.Now().Add(min(selectionTimeout, op.settings.Timeout)); op.life.Err() == nil; {
		var role string
		if op.callIn(choice.doc, "unselected", args{"id": choice.id}, &role) != nil || role == "" {
			return
		}
		if time.Now().After(giveUpAt) {
			op.note("the " + role + " was clicked, but is not selected")
			return
		}
		_ = notify.Sleep(op.life, 20*time.Millisecond) // which ends the loop if it is cut short
	}
}

func mouseButton(name string) (string, error) {
	if name = cmp.Or(name, "left"); name != "left" && name != "middle" && name != "right" {
		return "", Errorf(InvalidArgument, "unknown button %q: use left, middle or right", name)
	}
	return name, nil
}

func verifyChecked(wanted bool, seen actionResult) error {
	state := map[string]string{"true": "checked", "false": "unchecked", "mixed": "partly checked"}[seen.Checked]
	switch {
	case seen.Checked != "mixed" && state != "" && (seen.Checked == "true") == wanted:
		return nil
	case seen.left && state == "":
		return Errorf(NotApplied, "it was clicked once, and the page was left before its state could be read back").WithHint("take a snapshot to see where it went")
	case seen.left || seen.Gone:
		return Errorf(NotApplied, "it was clicked once, and left the page without changing its state").
			WithHint("the page may have drawn a new one; take a snapshot")
	}
	return Errorf(NotApplied, "it was clicked once and is %s", state).WithHint("the page refused or undid the change; take a snapshot to see why")
}

// spot is where to press for an element.
type spot struct {
	element
	around      []*document
	at, inFrame driver.Point
	// arrived is set when the pointer is there already.
	arrived bool
	// resting is set when the last action left it on this very point of this element.
	resting bool
	// selects is the number of the tab, option or radio button that a click there should select.
	selects int
	// mayCloseDialog is set for a button in a dialog.
	mayCloseDialog bool
}

func (s *spot) mouse(action driver.MouseAction, button string) driver.Mouse {
	return driver.Mouse{Action: action, At: s.at, InFrame: s.inFrame, Button: button, Count: 1}
}

func (s *spot) clicks(button string, presses int, modifiers keys.Modifiers) (events []driver.InputEvent) {
	add := func(event driver.Mouse, count int) {
		event.Count, event.Modifiers = count, modifiers
		events = append(events, event)
	}
	if !s.arrived && !s.resting {
		add(s.mouse(driver.Move, ""), 0)
	}
	for count := 1; count <= presses; count++ {
		add(s.mouse(driver.Press, button), count)
		add(s.mouse(driver.Release, button), count)
	}
	return events
}

// aim finds a point where the element is on top, in its own frame and in each around it, and arms the guards.
// Where a stray press could not be stopped, or when careful, it moves the pointer there and tests again.
// It returns nil for a checkbox that is as wanted.
func (op *operation) aim(l Locator, arming args, careful bool) (*spot, error) {
	var aimed struct {
		ID             int            `json:"id"`
		Points         []driver.Point `json:"points"`
		MayCloseDialog bool           `json:"mayCloseDialog"`
		Careful        bool           `json:"careful"`
		Done           bool           `json:"done"`
		Selects        int            `json:"selects"`
	}
	d, err := op.ask(l, "aim", arming, &aimed)
	if err != nil || aimed.Done {
		return nil, err
	}
	s := &spot{element: element{d, aimed.ID}, selects: aimed.Selects}
	if err := op.relay(s, aimed.Points, arming); err != nil {
		op.disarm(append(s.around, d))
		return nil, err
	}
	byMouse := arming["touch"] != true
	if byMouse {
		op.page.context.mu.Update(func() {
			s.resting = op.page.pointer == s.at && op.page.pointedAt == s.element
			op.page.pointer, op.page.pointedAt = s.at, s.element
		})
	}
	s.mayCloseDialog = aimed.MayCloseDialog
	if s.arrived = careful || op.page.polls() || aimed.Careful || len(s.around) > 0; !s.arrived {
		return s, nil
	}
	if arming["hover"] == true && op.settings.Observing && op.effects != nil {
		op.effects.begin(d) // the move is the whole of a hover
	}
	if byMouse {
		err = op.input(d, op.page.withHeld(s.mouse(driver.Move, "")))
	}
	if err == nil {
		err = op.callIn(d, "arrived", args{"id": s.id, "point": s.inFrame, "hover": arming["hover"], "touch": !byMouse}, nil)
	}
	// For a hover the move is the whole action, so a dialog that it opens is its outcome.
	if err != nil && (arming["hover"] != true || !errors.Is(err, fault.ErrDialog)) {
		op.disarm(append(s.around, d))
		return nil, err
	}
	return s, nil
}

// relay carries points out through the frames around the element, and keeps the first that nothing covers.
func (op *operation) relay(s *spot, points []driver.Point, arming args) error {
	owners, err := op.owners(s.doc)
	if err != nil {
		return err
	}
	inFrame := slices.Clone(points)
	for _, owner := range owners {
		var relayed struct {
			Points []*driver.Point `json:"points"`
		}
		with := args{"id": owner.id, "points": points, "token": arming["token"], "remaining": arming["remaining"]}
		if err := op.callIn(owner.doc, "relay", with, &relayed); err != nil {
			return err
		}
		s.around = append(s.around, owner.doc)
		kept := 0
		for i, point := range relayed.Points {
			if point != nil {
				points[kept], inFrame[kept] = *point, inFrame[i]
				kept++
			}
		}
		points = points[:kept]
	}
	s.at, s.inFrame = points[0], inFrame[0]
	return nil
}

// disarm calls off the guards of an attempt that sends nothing.
func (op *operation) disarm(docs []*document) {
	for _, d := range docs {
		_ = op.callIn(d, "disarm", nil, nil) // a guard also lapses by itself
	}
}
