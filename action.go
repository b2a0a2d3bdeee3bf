package drover

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/selector"
	"github.com/drover-browser/drover/internal/textfit"
)

// delivery is one attempt at an action, ready to be sent: its element was found and
// checked, and the guard in the page is watching.
type delivery struct {
	on element
	// around holds the documents of the frames around it, whose guards stop input that strays there.
	around []*document
	// send is nil when the engine has done the work itself.
	send func() error
	// unguarded is set for input that has no target for the guard to confirm.
	unguarded bool
	// reports is set when the guard will send its verdict and the state unasked, if all goes plainly.
	reports bool
	// awaitsTimers is set where the next action is not safe before them: a dialog that closes moves the focus at the end.
	awaitsTimers bool
	// isStep is set where it is enough that the first press landed, since the caller reads what came of it.
	isStep bool
	// read names the state that verify needs, and steps find a field that the page has rebuilt.
	read  string
	steps []selector.Step
	// verify judges the element's state. It runs again until it passes or the time is up.
	verify func(actionResult) error
	// assumed is the state to go by if the document is left before it can be read.
	assumed actionResult
}

// actionResult is the guard's verdict and the element's state; see the engine's result.ts.
type actionResult struct {
	Token int64         `json:"token"`
	Input string        `json:"input"`
	Cover *engine.Brief `json:"cover"`
	// Done marks the guard's last signal, which holds all that finish would give.
	Done     bool   `json:"done"`
	Apart    bool   `json:"apart"`
	Slipped  bool   `json:"slipped"`
	Shifted  bool   `json:"shifted"`
	Reused   bool   `json:"reused"`
	Diverted bool   `json:"diverted"`
	Invalid  string `json:"invalid"`

	ID      int      `json:"id"`
	Value   *string  `json:"value"`
	Values  []string `json:"values"`
	Checked string   `json:"checked"`
	Gone    bool     `json:"gone"`
	Focused bool     `json:"focused"`
	Around  string   `json:"around"`
	// left is set when the document has gone, and this is the last that was heard of it.
	left bool
}

// The guard's verdicts.
const (
	landed = "landed"
	missed = "missed"
	partly = "partly"
)

var attempts atomic.Int64

// perform is the one loop behind every action: prepare, send, confirm, settle, verify.
// It tries again only while it knows that the page has seen nothing.
// prepare adds its own arguments to those that arm the guard. It returns nil when there is nothing to do.
func (op *operation) perform(l Locator, prepare func(arming args) (*delivery, error)) error {
	var (
		d     *delivery
		seen  actionResult
		since int
	)
	if err := op.awaitStart(); err != nil {
		return err
	}
	if op.settings.Observing {
		op.widenBaseline()
	}
	watch := &effectWatch{op: op}
	op.effects = watch
	defer watch.end()
	mu, requests := &op.page.context.mu, &op.page.requests
	defer mu.Update(func() { requests.SetActing(false) })
	action := attempts.Add(1)
	attempt := func() (err error) {
		d = nil
		if err := op.awaitInput(); err != nil {
			return err
		}
		token := attempts.Add(1)
		mu.Update(func() { op.heard, since = actionResult{Token: token}, op.page.context.clock })
		remaining := time.Until(op.deadline.Add(op.page.overtime())).Milliseconds()
		if d, err = prepare(args{"action": action, "token": token, "remaining": remaining, "lenient": true}); err != nil || d == nil {
			return op.blamePrompt(err)
		}
		if op.settings.Observing || d.awaitsTimers {
			watch.begin(d.on.doc)
		}
		mu.Update(func() { requests.SetActing(true) })
		seen, err = op.deliverPastPrompt(d)
		return err
	}
	var err error
	if op.once {
		err = attempt()
	} else {
		err = op.retry(attempt)
	}
	if err == nil && d != nil {
		err = op.conclude(d, seen, since, watch)
	} else if err != nil && !op.endedBy(d, err) {
		return op.explainMiss(l, err)
	}
	return op.ignoreInterruption(err)
}

// ignoreInterruption drops the error of an action that was delivered and then opened a dialog or closed its tab.
func (op *operation) ignoreInterruption(err error) error {
	switch {
	case errors.Is(err, fault.ErrDialog):
		return nil
	case errors.Is(err, fault.ErrTabClosed), errors.Is(err, driver.ErrLost) && op.closedItself():
		op.outcome.Closed = true
		return nil
	}
	return err
}

// endedBy reports whether the input itself opened the dialog, or closed the tab, that err is about.
func (op *operation) endedBy(d *delivery, err error) bool {
	if !errors.Is(err, fault.ErrDialog) && !errors.Is(err, fault.ErrTabClosed) && !errors.Is(err, driver.ErrLost) {
		return false
	}
	return (d != nil && d.unguarded) || op.lastHeard().Input == landed
}

func (op *operation) closedItself() bool {
	_ = notify.Sleep(op.life, 200*time.Millisecond) // until the event that says why
	return errors.Is(context.Cause(op.life), fault.ErrTabClosed)
}

// lastHeard returns the guard's signal. It travels apart from the events that it causes, and may come just after them.
func (op *operation) lastHeard() actionResult {
	mu := &op.page.context.mu
	if notify.Read(mu, func() bool { return op.heard.Input == "" }) {
		op.page.catchUp(op.life)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(op.life), 300*time.Millisecond)
	defer cancel()
	_ = mu.Until(ctx, func() bool { return op.heard.Input != "" }) // silence is an answer too
	return notify.Read(mu, func() actionResult { return op.heard })
}

// deliver sends the input and finds out whether it arrived.
func (op *operation) deliver(d *delivery) (actionResult, error) {
	var seen actionResult
	var err error
	if d.send != nil {
		err = d.send()
	}
	if err == nil && d.reports {
		seen = op.awaitReport()
	}
	if err == nil && !seen.Done {
		err = op.unlessLeaving(d.on.doc, func(op *operation) error {
			return op.callIn(d.on.doc, "finish", args{"id": d.on.id, "read": d.read, "steps": d.steps}, &seen)
		})
	}
	if errors.Is(err, driver.ErrNoDocument) {
		seen, err = d.assumed, nil
		if !d.unguarded {
			seen = op.lastHeard()
		}
		seen.left = true
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return seen, op.stalled(err)
	}
	if err != nil {
		return seen, err
	}
	return seen, op.judge(d, seen)
}

// Past this, asking for the verdict is quicker than waiting for it.
const reportTimeout = 4 * time.Millisecond

// awaitReport returns the guard's last signal, or nothing if that does not come at once.
func (op *operation) awaitReport() (seen actionResult) {
	ctx, cancel := context.WithTimeout(op.ctx, reportTimeout)
	defer cancel()
	_ = op.page.context.mu.Until(ctx, func() bool { // without it, finish is called
		if op.heard.Done {
			seen = op.heard
		}
		return seen.Done
	})
	return seen
}

// stalled words the timeout of a page that froze while input was on its way.
func (op *operation) stalled(cause error) error {
	e := fault.Wrap(Timeout, cause, "the page stopped answering before it took the input, which it will now ignore")
	if notify.Read(&op.page.context.mu, func() bool { return op.heard.Input == landed }) {
		e.With("delivered", true).Message = "the input was delivered, but the page has not answered since; its handler may be running without end"
	}
	return e.WithHint("take a snapshot before acting again, or `reload` to stop the script")
}

func (op *operation) judge(d *delivery, seen actionResult) error {
	coverDoc := d.on.doc
	for _, outer := range d.around {
		var strayed actionResult
		if !seen.left && op.callIn(outer, "disarm", nil, &strayed) == nil && strayed.Input == missed && seen.Input != landed {
			seen, coverDoc = strayed, outer
		}
	}
	switch {
	case seen.Input == missed && seen.Reused:
		return recycled()
	case seen.Input == missed && seen.Diverted:
		return Errorf(NotActionable, "the browser gives a touch at that point to %s nearby, so it was stopped", spoken(seen.Cover)).
			With("reason", "covered").WithHint("aim further from it with --position, or use `mouse click`, which is exact")
	case seen.Input == missed && seen.Cover != nil:
		return coveredBy("the element", coverDoc, *seen.Cover)
	case seen.Input == missed:
		return driver.ErrNoDocument
	case d.isStep && (seen.Input == partly || (seen.Input == landed && seen.Slipped && !seen.Shifted)):
	case seen.Input == partly:
		return Errorf(NotApplied, "only the first part of the input reached the element; the rest would have gone to %s and was stopped", spoken(seen.Cover)).
			WithHint("take a snapshot to see what the first part did")
	case seen.Input != landed && !d.unguarded && (d.verify == nil || seen.left):
		return Errorf(NotApplied, "the input was sent, but the element did not receive it").
			WithHint("the page changed at that moment; take a snapshot before acting again")
	case seen.Apart:
		return Errorf(NotApplied, "the page was so slow that the browser took the two presses for single clicks").
			WithHint("take a snapshot to see what they did")
	case seen.Shifted:
		return Errorf(NotApplied, "the element moved away between the press and the release, so it got no click").
			WithHint("click it again, unless the press alone has done the work")
	case seen.Slipped:
		op.note("the press reached the element, but the release fell on another or found it disabled, so it got no click")
	case seen.Invalid != "":
		op.note("the form has an invalid field, " + textfit.Cut(seen.Invalid, 300))
	}
	return nil
}

// conclude waits for what the action set off, and then for the state that it should leave.
func (op *operation) conclude(d *delivery, seen actionResult, since int, watch *effectWatch) error {
	waited, err := op.settle(d.on.doc, since, watch)
	if err == nil {
		err = op.blamePending()
	}
	if err != nil || d.verify == nil {
		return err
	}
	if seen.left && !d.unguarded {
		// The document's last signal may come as late as the next document.
		seen = op.lastHeard()
		seen.left = true
	}
	fresh := !waited
	return op.retry(func() error {
		if !fresh && !seen.left {
			var now actionResult
			switch err := op.callIn(d.on.doc, "state", args{"id": d.on.id, "read": d.read, "steps": d.steps}, &now); {
			case errors.Is(err, driver.ErrNoDocument):
				seen.left = true
			case err != nil:
				return err
			case now.ID != 0:
				seen = now
			}
		}
		fresh = false
		err := d.verify(seen)
		if e, ok := errors.AsType[*Error](err); ok && e.Code == NotApplied {
			fault.RetryableIf(!seen.left, e)
		}
		return err
	})
}

// unlessLeaving runs work, but gives it up with [driver.ErrNoDocument] once the document's
// frame or the tab starts to navigate: a browser holds calls back until that has ended.
func (op *operation) unlessLeaving(d *document, work func(*operation) error) error {
	p := op.page
	ctx, cancel := context.WithCancelCause(op.ctx)
	defer cancel(nil)
	p.context.mu.Update(func() {
		op.onNavigation = func(f *frame) {
			if f == p.main || f == d.frame {
				cancel(driver.ErrNoDocument)
			}
		}
		for _, f := range []*frame{p.main, d.frame} {
			if f != nil && f.heading != nil && f.heading.tentative.IsZero() {
				cancel(driver.ErrNoDocument)
			}
		}
	})
	return work(&operation{page: p, life: op.life, ctx: ctx})
}

// input sends events meant for a document.
func (op *operation) input(d *document, events ...driver.InputEvent) error {
	f, err := op.frameOf(d)
	if err != nil {
		return err
	}
	op.page.beforeInput(op.ctx, events...)
	if err := op.offerClipboard(f, events); err != nil {
		return err
	}
	return op.page.driver.Input(op.ctx, f.id, events...)
}
