package drover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/wire"
)

// DragOptions say where a drag ends: on To, or By a distance.
type DragOptions struct {
	To Locator
	// Position is the place within To, from its top left corner. The default is its middle.
	Position *Point
	By       *Point
}

// DragTo is [Locator.Drag] to the middle of another element.
func (l Locator) DragTo(ctx context.Context, destination Locator) error {
	return l.Drag(ctx, DragOptions{To: destination})
}

// Drag drags the element with the pointer. It serves both HTML5 drag and drop, where it fails if the drop is not taken,
// and pages that follow the pointer themselves, where the outcome has a note if nothing moved.
func (l Locator) Drag(ctx context.Context, options DragOptions) error {
	return l.page.act(ctx, l.named("drag"), func(op *operation) error {
		end, err := op.dragEnd(options)
		if err != nil {
			return err
		}
		var from *spot
		native := false
		err = op.perform(l, func(arming args) (_ *delivery, err error) {
			if from, err = op.aim(l, arming, true); err != nil {
				return nil, err
			}
			if end.by != nil {
				if _, err := op.requireOnScreen(&from.shifted(*end.by).at); err != nil {
					op.disarm(append(from.around, from.doc))
					return nil, err
				}
			}
			return &delivery{on: from.element, unguarded: true, send: func() (err error) {
				native, err = op.drag(from, end)
				return err
			}}, nil
		})
		if from != nil && op.life.Err() == nil {
			var moved bool
			if op.callIn(from.doc, "endMovement", nil, &moved) == nil && err == nil && !native && !moved {
				op.note("the pointer dragged it, but nothing on the page moved or changed")
			}
		}
		return err
	})
}

// dragEnd is where a drag is to end: at a place on an element, or by a distance from its start.
type dragEnd struct {
	on           element
	position, by *driver.Point
}

// dragEnd checks the destination before anything is picked up.
func (op *operation) dragEnd(options DragOptions) (end dragEnd, err error) {
	switch by := options.By; {
	case (options.To.page == nil) == (by == nil), by != nil && options.Position != nil:
		return end, Errorf(InvalidArgument, "a drag ends either on an element, at a position if one is given, or by a distance")
	case by != nil:
		return dragEnd{by: &driver.Point{by.X, by.Y}}, nil
	}
	if end.position, err = options.Position.inside(); err != nil {
		return end, err
	}
	if err := op.awaitStart(); err != nil {
		return end, err
	}
	if end.on, err = op.pin(options.To); err == nil {
		err = op.retry(func() error { _, err := op.dropSpot(end, nil); return err })
	}
	return end, fault.Explain(options.To.named("drag to"), err)
}

func (op *operation) pin(l Locator) (element, error) {
	var pinned struct {
		ID int `json:"id"`
	}
	d, err := op.poll(l, "pin", nil, &pinned)
	return element{d, pinned.ID}, err
}

func (s *spot) shifted(by driver.Point) *spot {
	moved := *s
	for axis := range 2 {
		moved.at[axis] += by[axis]
		moved.inFrame[axis] += by[axis]
	}
	return &moved
}

func (op *operation) dropSpot(end dragEnd, carried *spot) (*spot, error) {
	var found struct {
		Points []driver.Point `json:"points"`
	}
	with := args{"id": end.on.id, "position": end.position}
	if carried != nil && carried.doc == end.on.doc {
		with["from"] = carried.inFrame
	}
	if err := op.callIn(end.on.doc, "dropPoint", with, &found); err != nil {
		return nil, err
	}
	s := &spot{element: end.on}
	// The guards that this arms lapse at once, since the button is down already.
	return s, op.relay(s, found.Points, args{"token": 0, "remaining": 0})
}

// carryTo is a hover while a button is down.
func (op *operation) carryTo(l Locator, position *driver.Point) error {
	on, err := op.pin(l)
	if err != nil {
		return err
	}
	return op.perform(l, func(args) (*delivery, error) {
		at := op.page.pointerPlace()
		from := &spot{element: element{doc: op.page.mainDocument()}, at: at, inFrame: at}
		goal, err := op.dropSpot(dragEnd{on: on, position: position}, from)
		return &delivery{on: on, unguarded: true, send: func() error { return op.travel(from, goal) }}, err
	})
}

// drag presses, carries and lets go. It reports whether the browser's own drag and drop took over.
func (op *operation) drag(from *spot, end dragEnd) (native bool, err error) {
	to := cmp.Or(end.on.doc, from.doc)
	for _, d := range slices.Compact([]*document{from.doc, to}) {
		if err := op.callIn(d, "watchDrag", nil, nil); err != nil {
			return false, err
		}
	}
	if _, err := op.callDrop(from.doc, "watch()"); err != nil {
		return false, err
	}
	at := *from
	if err := op.pickUp(from); err != nil {
		if !op.leaveHalfDragged(from) {
			_ = op.letGo(&at) // the press's failure is the cause
		}
		return false, err
	}
	if err := op.carry(&at, end); err != nil {
		if op.leaveHalfDragged(from) {
			return false, fault.ErrDialog
		}
		op.putBack(at, from)
		return false, Errorf(NotApplied, "it was picked up and put back: %w", fault.From(err)).WithHint("take a snapshot to see what the drag changed")
	}
	if err := op.releaseButton(from.doc, func() error { return op.letGo(&at) }, &at); err != nil {
		return false, err
	}
	return op.verifyDrop(from.doc, to)
}

// pickUp presses, and holds still for as long as the page's timers say that it waits for a long press.
func (op *operation) pickUp(from *spot) error {
	if !op.settings.Observing {
		op.timers(from.doc, "watch(null)")
		defer op.timers(from.doc, "end()")
	}
	if _, err := op.deliver(&delivery{on: from.element, around: from.around, send: func() error {
		return op.input(from.doc, op.page.withHeld(from.mouse(driver.Press, "left")))
	}}); err != nil {
		return err
	}
	_ = op.callIn(from.doc, "watchMovement", args{"id": from.id}, nil) // the first move meets the same failure
	op.holdPress(from.doc, longPress)
	return nil
}

func (op *operation) letGo(at *spot) error {
	return op.input(at.doc, op.page.withHeld(at.mouse(driver.Release, "left")))
}

// putBack lets go where the element was picked up, so that nothing is dropped in the wrong place. What ended the drag is the error to tell.
func (op *operation) putBack(at spot, from *spot) {
	_ = op.glide(&at, from, 2)
	_ = op.releaseButton(from.doc, func() error { return op.letGo(from) }, nil)
}

// leaveHalfDragged reports whether a dialog has cut a drag short. A page takes no input under one, so its answer ends the drag.
func (op *operation) leaveHalfDragged(from *spot) bool {
	if !errors.Is(context.Cause(op.life), fault.ErrDialog) {
		return false
	}
	op.page.context.mu.Update(func() { op.page.halfDragged = from })
	op.note("the dialog came before the drop, so the answer puts the element back; to drag it all the way, pass --on-dialog")
	return true
}

// endHalfDrag frees the mouse, which a browser keeps from every page of the tab while a drag lasts.
func (op *operation) endHalfDrag() {
	p := op.page
	var from *spot
	if p.context.mu.Update(func() { from, p.halfDragged = p.halfDragged, nil }); from != nil {
		op.putBack(*from, from)
		op.leaveHalfDragged(from)
	}
}

// dragRest is how long the pointer stays over the destination before its last move. Sortable lists
// ignore moves for a moment after each reordering, and would leave the element where it passed by.
const dragRest = 60 * time.Millisecond

// carry begins with a short move, since pages start a drag on that, and may shift the destination as they do.
func (op *operation) carry(at *spot, end dragEnd) error {
	if end.by != nil {
		return op.travel(at, at.shifted(*end.by))
	}
	if err := op.glide(at, at.shifted(driver.Point{6, 6}), 2); err != nil {
		return err
	}
	goal, err := op.dropSpot(end, at)
	if err != nil {
		return err
	}
	return op.travel(at, goal)
}

// travel takes a held button to a goal as a hand does: slowly at first, and with a rest at the end.
func (op *operation) travel(at, goal *spot) error {
	// A page may count a drag from the move that began it, and so lose that move's length.
	way := driver.Point{at.at[0] - goal.at[0], at.at[1] - goal.at[1]}
	if length := math.Hypot(way[0], way[1]); length > 24 {
		left := 1 - 12/length
		if err := op.glide(at, goal.shifted(driver.Point{way[0] * left, way[1] * left}), 3); err != nil {
			return err
		}
	}
	if err := op.glide(at, goal, 5); err != nil {
		return err
	}
	if err := notify.Sleep(op.ctx, dragRest); err != nil {
		return err
	}
	if err := op.glide(at, goal, 1); err != nil {
		return err
	}
	return driver.IgnoreLeaving(op.callIn(at.doc, "catchUp", nil, nil))
}

// glide moves the pointer, with the button held, and leaves at where it ends.
func (op *operation) glide(at, goal *spot, steps int) error {
	start := at.at
	at.element = goal.element
	for step := 1; step <= steps; step++ {
		for axis := range 2 {
			at.at[axis] = start[axis] + (goal.at[axis]-start[axis])*float64(step)/float64(steps)
			at.inFrame[axis] = goal.inFrame[axis] + at.at[axis] - goal.at[axis]
		}
		if err := op.input(at.doc, op.page.withHeld(at.mouse(driver.Move, ""))); err != nil {
			return err
		}
	}
	return nil
}

func (op *operation) verifyDrop(from, to *document) (native bool, err error) {
	var source, destination struct {
		Native  bool `json:"native"`
		Dropped bool `json:"dropped"`
		Ended   bool `json:"ended"`
	}
	// The drop comes a moment after the release, and dragend after the drop.
	err = op.retry(func() error {
		err := op.unlessLeaving(to, func(op *operation) error {
			if err := op.callIn(from, "dragOutcome", nil, &source); err != nil {
				return err
			}
			return op.callIn(to, "dragOutcome", nil, &destination)
		})
		if err != nil || !source.Native || destination.Dropped {
			return driver.IgnoreLeaving(err)
		}
		refused := Errorf(NotApplied, "it was dragged there, but the destination did not take the drop").
			WithHint("drag it to the element that handles drops, which may be a parent or a child of this one")
		fault.RetryableIf(!source.Ended, refused)
		return refused
	})
	return source.Native, err
}

// callDrop calls the engine's drop.ts in a document. For a browser that drops by itself it does nothing.
func (op *operation) callDrop(d *document, format string, values ...any) (string, error) {
	if !op.page.can.OmitsDrop {
		return "null", nil
	}
	f, err := op.frameOf(d)
	if err != nil {
		return "", err
	}
	return op.page.driver.Run(op.ctx, f.id, engine.Drop(fmt.Sprintf(format, values...)))
}

// releaseButton releases the button. If that leaves an HTML5 drag hanging, it drops it there, or with a nil at nowhere, and ends it.
func (op *operation) releaseButton(from *document, release func() error, at *spot) error {
	if err := release(); err != nil {
		return err
	}
	cargo, err := op.callDrop(from, "carried()")
	if err != nil || cargo == "null" || !wire.Raw(cargo).IsValid() {
		return driver.IgnoreLeaving(err)
	}
	taken := "false"
	if at != nil {
		taken, err = op.callDrop(at.doc, "drop(%s,[%g,%g])", cargo, at.inFrame[0], at.inFrame[1])
	}
	if err == nil {
		_, err = op.callDrop(from, "end(%t)", taken == "true")
	}
	return driver.IgnoreLeaving(err)
}
