package drover

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/wire"
)

// How long an action waits for what it set off. A navigation gets the load timeout.
const (
	requestTimeout = 2 * time.Second
	timerTimeout   = 500 * time.Millisecond
	// A navigation or popup that the page asked for is taken up by the browser within this time, or never.
	startTimeout = time.Second
)

// settle waits for what happened after since on the context's clock: a navigation, a popup,
// requests, a download, and for an observed action timers. It reports whether there was anything.
func (op *operation) settle(d *document, since int, watch *effectWatch) (waited bool, err error) {
	p, c := op.page, op.page.context
	frames := []*frame{p.main}
	if f, err := op.frameOf(d); err == nil && f != p.main {
		frames = append(frames, f)
	}
	c.mu.Update(func() {
		for _, f := range p.frames {
			if f.targetedAt > since && !slices.Contains(frames, f) {
				frames = append(frames, f)
			}
		}
	})
	waitUntil := time.Now().Add(min(requestTimeout, max(time.Until(op.deadline), grace/2)))
	for handled := since; ; waited = true {
		p.catchUp(op.life)
		for _, f := range frames {
			navigated, err := op.awaitNavigation(f, since)
			if waited = waited || navigated; err != nil {
				return waited, err
			}
		}
		if _, err := op.until(time.Now().Add(startTimeout), func() bool {
			return p.popupAt <= since && !p.requests.Unreported(since)
		}); err != nil {
			return waited, err
		}
		var left, more bool
		c.mu.Update(func() {
			left, p.popupAt = p.main.committedAt > since, 0
			p.requests.ForgetUnreported()
			more, handled = p.requests.BegunAfter(handled) || c.downloading(since), c.clock
		})
		if left {
			return true, nil
		}
		if more && time.Now().Before(waitUntil) {
			if err := op.awaitRequests(d, since, waitUntil); err != nil {
				return true, err
			}
		} else if !watch.await() {
			op.noteRequests(since)
			return waited, context.Cause(op.life)
		}
	}
}

// isNavigating reports whether a navigation is under way. The caller holds the mutex.
func (f *frame) isNavigating() bool {
	if h := f.heading; h != nil && !h.tentative.IsZero() && time.Since(h.tentative) > startTimeout {
		f.heading = nil
	}
	return f.heading != nil
}

// awaitNavigation waits until a navigation that began after since has given a parsed document, or nothing.
func (op *operation) awaitNavigation(f *frame, since int) (navigated bool, err error) {
	p := op.page
	settled := func() bool {
		return (f.navigatingAt <= since || !f.isNavigating()) && (f.committedAt <= since || f.parsed)
	}
	if navigated = !notify.Read(&p.context.mu, settled); navigated {
		op.allow(op.settings.LoadTimeout)
		if _, err := op.until(op.deadline, settled); err != nil {
			return true, err
		}
		op.allow(op.settings.Timeout)
	}
	p.context.mu.Lock()
	defer p.context.mu.Unlock()
	switch {
	case !settled() && navigated:
		where := f.url
		if f.heading != nil {
			where = f.heading.url
		}
		return true, Errorf(Timeout, "the input was delivered, but %s, which it led to, had not loaded after %s", op.shownURL(where), op.settings.LoadTimeout).
			With("delivered", true).WithHint("do not repeat it; `wait load` goes on waiting")
	case f.committedAt > since && f.failure != "":
		return true, Errorf(NavigationFailed, "the input was delivered, but %s, which it led to, failed: %s", op.shownURL(f.url), f.failure).
			With("delivered", true).WithHint("`back` returns to the page")
	case f.refused.at > max(since, f.committedAt):
		return true, Errorf(NavigationFailed, "the input was delivered, but %s, which it led to, failed: %s", op.shownURL(f.refused.url), f.refused.failure).
			With("delivered", true).WithHint("the tab still shows the page")
	case f == p.main && f.movedAt > since:
		op.outcome.Navigated = op.shownURL(f.url)
	}
	return navigated, nil
}

func (op *operation) awaitRequests(d *document, since int, waitUntil time.Time) error {
	p := op.page
	_, err := op.until(waitUntil, func() bool {
		return (p.main.navigatingAt > since && p.main.isNavigating()) || p.main.committedAt > since ||
			(len(p.requests.Awaited(since)) == 0 && !p.context.downloading(since))
	})
	if err != nil {
		return err
	}
	// The page gets a frame to act on the answers: to draw them, ask for more, or leave.
	err = op.unlessLeaving(d, func(op *operation) error { return op.callIn(d, "actsOnAnswers", nil, nil) })
	if errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	return driver.IgnoreLeaving(err)
}

// noteRequests reports the action's requests that are still open, and a write that the server turned down.
func (op *operation) noteRequests(since int) {
	p := op.page
	p.context.mu.Lock()
	defer p.context.mu.Unlock()
	op.outcome.Pending = nil
	for _, r := range p.requests.Awaited(since) {
		op.outcome.Pending = keepFew(op.outcome.Pending, r.Method+" "+op.shownURL(r.URL))
	}
	if r := p.requests.Rejected(); r != nil {
		op.note(fmt.Sprintf("the server answered %s %s with %d", r.Method, op.shownURL(r.URL), r.Status))
	}
}

// effectWatch follows the timers and transitions that an action starts. Until begin it does nothing.
type effectWatch struct {
	op  *operation
	doc *document
}

// timers calls the timer watch in the page's own world. A page that breaks it only loses the wait.
func (op *operation) timers(d *document, call string) (value []byte) {
	if f, err := op.frameOf(d); err == nil {
		value, _ = op.page.driver.Evaluate(op.ctx, f.id, driver.Script{Source: engine.Timers(call)})
	}
	return value
}

// The longest timers that a press waits for before it is released: a page's wait for a long press, and what a hand's click outlasts.
const (
	longPress  = time.Second
	shortPress = 50 * time.Millisecond
)

// holdPress waits until the timers that a press has set have run. They must be watched.
func (op *operation) holdPress(d *document, longest time.Duration) {
	op.timers(d, fmt.Sprintf("hold(%d)", longest.Milliseconds()))
}

func (w *effectWatch) begin(d *document) {
	if w.doc == d {
		return
	}
	w.end()
	w.doc = d
	tickers, _ := wire.Marshal(d.tickers.Load()) // strings always encode
	w.op.timers(d, "watch("+string(tickers)+")")
	_ = w.op.callIn(d, "noteAnimations", nil, nil) // sending the input meets the same failure
}

// await waits for the timers and transitions, once, and reports whether there were any to look at.
func (w *effectWatch) await() bool {
	if w.doc == nil {
		return false
	}
	deadline := time.Now().Add(timerTimeout)
	var rest struct {
		Tickers []string `json:"tickers"`
		Later   float64  `json:"later"`
	}
	_ = w.op.unlessLeaving(w.doc, func(op *operation) error { // a navigation ends the wait
		if wire.Unmarshal(op.timers(w.doc, fmt.Sprintf("settle(%d)", timerTimeout.Milliseconds())), &rest) == nil {
			w.doc.tickers.Store(&rest.Tickers)
		}
		return op.callIn(w.doc, "awaitAnimations", args{"budget": max(0, time.Until(deadline).Milliseconds())}, nil)
	})
	if rest.Later > 0 && w.op.settings.Observing {
		w.op.note(fmt.Sprintf("more may follow: the input set a timer of %.0f ms, which has not run yet", rest.Later))
	}
	w.doc = nil
	return true
}

// end puts the page's timer functions back after an action that did not get to await.
func (w *effectWatch) end() {
	if w.doc != nil && w.op.life.Err() == nil {
		w.op.briefly(100*time.Millisecond, func(side *operation) { side.timers(w.doc, "end()") })
	}
	w.doc = nil
}

// trackRequest passes an event on to its tab's requests. One that a tab began may end in a worker, which belongs to none.
func (c *Context) trackRequest(p *Page, event driver.Event) {
	if p != nil {
		p.requests.Observe(c.clock, event)
	} else if _, ends := event.(driver.RequestEnded); ends {
		for _, tab := range c.pages {
			tab.requests.Observe(c.clock, event)
		}
	}
}
