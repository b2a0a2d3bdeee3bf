package drover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/secret"
)

// grace is how long an attempt that began in time may take past the timeout. It lets a
// failure name its reason, and keeps input from being cut off half sent.
const grace = time.Second

// operation is one call on a page, from its start to its error.
type operation struct {
	page     *Page
	name     string
	settings Settings
	outcome  *Outcome
	// acts is set for an action, which leaves open a dialog that it causes.
	acts bool
	// answers is set for the call that closes an open dialog.
	answers bool
	// filled is the field that this call has filled.
	filled element
	// once keeps an action from trying again, where its caller has a better way to.
	once bool
	// effects is the watch of the input that is being given.
	effects *effectWatch

	// life ends when the caller gives up, the tab ends or a dialog blocks it. ctx also ends at the timeout.
	life, ctx context.Context
	interrupt context.CancelCauseFunc
	release   context.CancelFunc
	// deadline is when to stop trying again.
	deadline time.Time
	timeout  time.Duration

	// What follows is guarded by the context's mutex.
	dialog  *Dialog
	chooser *driver.FileChooserOpened
	claim   *downloadClaim
	// heard is the guard's latest signal for the present attempt.
	heard actionResult
	// onNavigation is told of each navigation that starts.
	onNavigation func(*frame)
}

// do runs a call that reads, waits or navigates.
func (p *Page) do(ctx context.Context, name string, body func(*operation) error) error {
	return p.run(ctx, &operation{name: name}, body)
}

// act runs a call that sends input.
func (p *Page) act(ctx context.Context, name string, body func(*operation) error) error {
	return p.run(ctx, &operation{name: name, acts: true}, body)
}

func (p *Page) run(ctx context.Context, op *operation, body func(*operation) error) (err error) {
	c := p.context
	recorded, _ := ctx.Value(outcomeKey{}).(*Outcome)
	op.page, op.settings, op.outcome = p, settingsOf(ctx), cmp.Or(recorded, &Outcome{})
	op.onNavigation, op.release = func(*frame) {}, func() {}
	op.life, op.interrupt = context.WithCancelCause(ctx)
	op.allow(op.settings.Timeout)
	defer func() {
		op.release()
		op.interrupt(nil)
	}()
	finish := op.trace()
	defer func() { finish(err) }()

	if p.polls() {
		p.catchUp(op.ctx)
		op.allow(op.settings.Timeout)
	}
	began := 0
	c.mu.Update(func() {
		p.running, began = append(p.running, op), c.clock
		if p.ended != nil {
			op.interrupt(p.ended)
		}
	})
	err = context.Cause(op.life)
	if err == nil {
		err = op.passOpenDialog()
	}
	if op.acts {
		c.noteAction()
	}
	if err == nil {
		err = body(op)
	}
	if err != nil {
		err = c.maskError(fault.From(op.explain(err)))
	}
	if field := op.outcome.Field; field != nil {
		field.Value = secret.Passwords(c.secrets.Mask(field.Value))
	}
	if err == nil && notify.Read(&c.mu, func() bool { return p.main.committedAt > began }) {
		op.warmUpWhenIdle()
	}
	shown := len(op.outcome.Errors)
	c.mu.Update(func() {
		p.running = slices.DeleteFunc(p.running, func(other *operation) bool { return other == op })
		op.outcome.Dialog = cmp.Or(op.dialog, op.outcome.Dialog)
		if recorded != nil && err == nil {
			recorded.take(&c.news)
		}
	})
	for i := shown; i < len(op.outcome.Errors); i++ {
		op.outcome.Errors[i] = c.journal.Brief(ctx, op.outcome.Errors[i])
	}
	return err
}

// allow gives the operation this long, from now.
func (op *operation) allow(timeout time.Duration) {
	op.release()
	op.timeout, op.deadline = timeout, time.Now().Add(timeout)
	op.ctx, op.release = context.WithDeadline(op.life, op.deadline.Add(op.page.overtime()))
}

// renew gives the next step its time. The timeout is for a page that stalls, not for a value that takes many steps or keys.
func (op *operation) renew() {
	if time.Until(op.deadline) < op.settings.Timeout/2 {
		op.allow(op.settings.Timeout)
	}
}

// allowForStart counts the timeout from the last step of an application's start, which is part of its load.
func (op *operation) allowForStart(latest time.Time) {
	timeout, deadline := op.timeout, notify.Read(&op.page.context.mu, op.page.requests.LastStartStep).Add(op.timeout)
	if timeout > 0 && deadline.After(op.deadline) && deadline.Before(latest) {
		op.allow(time.Until(deadline))
		op.timeout = timeout
	}
}

// retry runs attempt until it succeeds, fails for good, or the time is up. Then the error is the last reason.
func (op *operation) retry(attempt func() error) error {
	var last error
	latest := time.Now().Add(op.settings.LoadTimeout)
	for pause := 4 * time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		err := attempt()
		if errors.Is(err, driver.ErrNoDocument) {
			last = cmp.Or(last, err)
		} else if fault.IsRetryable(err) {
			last = err
		} else if last != nil && errors.Is(err, context.DeadlineExceeded) && op.life.Err() != nil {
			return last // the caller's own deadline fell in the middle of an attempt
		} else {
			return err
		}
		op.allowForStart(latest)
		left := time.Until(op.deadline)
		if left <= 0 {
			return last
		}
		if err := notify.Sleep(op.life, min(pause, left)); errors.Is(err, context.DeadlineExceeded) {
			return last
		} else if err != nil {
			return err
		}
	}
}

// until waits for a condition on the context's state, and reports whether it came by the deadline.
// It also looks now and then, for conditions that time alone makes true.
func (op *operation) until(deadline time.Time, ready func() bool) (bool, error) {
	mu := &op.page.context.mu
	if notify.Read(mu, ready) {
		return true, nil
	}
	for time.Now().Before(deadline) {
		slice, cancel := context.WithTimeout(op.life, min(time.Until(deadline), 25*time.Millisecond))
		err := mu.Until(slice, ready)
		cancel()
		if err == nil {
			return true, nil
		}
		if op.life.Err() != nil {
			return false, context.Cause(op.life)
		}
	}
	return notify.Read(mu, ready), nil
}

func (op *operation) note(remark string) { op.outcome.note(remark) }

// now reads the context's clock.
func (op *operation) now() int {
	c := op.page.context
	return notify.Read(&c.mu, func() int { return c.clock })
}

// briefly runs side work, such as finding a hint, with a short time of its own.
func (op *operation) briefly(limit time.Duration, work func(side *operation)) {
	limit = op.page.stretch(limit)
	side := &operation{page: op.page, settings: op.settings, outcome: &Outcome{}, life: op.life, deadline: time.Now()}
	ctx, cancel := context.WithTimeout(op.life, limit)
	defer cancel()
	side.ctx = ctx
	work(side)
}

// DefaultTimeout is how long a call waits unless [Settings] say otherwise.
const DefaultTimeout = 30 * time.Second

// Opening and closing tabs is the browser's work, which a short timeout for the page should not cut off.
const minBrowserTimeout = 10 * time.Second

// Settings apply to the calls that are made with a context from [WithSettings].
type Settings struct {
	// Timeout bounds the wait for an element or a state. While an application loads itself, it counts
	// from that application's last request, within LoadTimeout.
	Timeout time.Duration
	// LoadTimeout bounds the wait for a page to load. The default is [DefaultTimeout].
	LoadTimeout time.Duration
	// OnDialog answers dialogs. Without it an action leaves the dialog that it opens
	// for [Page.AnswerDialog], and any other call dismisses one that opens meanwhile.
	OnDialog *DialogAnswer
	// Observing makes an action also wait, for up to 500 ms, for the timers and transitions
	// that it starts, so that [Page.Observe] sees what they do.
	Observing bool
}

type settingsKey struct{}

// WithSettings returns a context whose calls use the settings. Fields left zero keep what ctx had.
func WithSettings(ctx context.Context, s Settings) context.Context {
	was := settingsOf(ctx)
	return context.WithValue(ctx, settingsKey{}, Settings{
		Timeout:     cmp.Or(s.Timeout, was.Timeout),
		LoadTimeout: cmp.Or(s.LoadTimeout, was.LoadTimeout),
		OnDialog:    cmp.Or(s.OnDialog, was.OnDialog),
		Observing:   s.Observing || was.Observing,
	})
}

func settingsOf(ctx context.Context) Settings {
	if s, ok := ctx.Value(settingsKey{}).(Settings); ok {
		return s
	}
	return Settings{Timeout: DefaultTimeout, LoadTimeout: DefaultTimeout}
}

// Outcome is what calls set off, and what happened in their context since the last one. Addresses have their secrets masked.
type Outcome struct {
	// Navigated is the page's new address.
	Navigated string `json:"navigated,omitempty"`
	// Loading is set when the page is parsed but has not finished loading.
	Loading bool `json:"loading,omitempty"`
	// Closed is set when the action closed its own tab.
	Closed    bool        `json:"closed,omitempty"`
	Opened    []Tab       `json:"opened,omitempty"`
	Dialog    *Dialog     `json:"dialog,omitempty"`
	Downloads []Download  `json:"downloads,omitempty"`
	Errors    []PageError `json:"pageErrors,omitempty"`
	// Pending lists requests that an action started and that were still open when it returned.
	Pending []string `json:"pending,omitempty"`
	Note    string   `json:"note,omitempty"`

	// Field is what the control holds after Fill, Clear or Select, if that could be read.
	Field *FieldValue `json:"-"`

	recorder *recorder
}

// FieldValue is what a control holds after an action.
type FieldValue struct {
	// Value is masked when the field is a secret one.
	Value string
	// Changed is set when the page reformatted what it was given.
	Changed bool
	Secret  bool
}

type outcomeKey struct{}

// Record returns a context whose calls add to the returned outcome. Use it for one call at a time.
func Record(ctx context.Context) (context.Context, *Outcome) {
	outcome := &Outcome{recorder: recorderFor(ctx)}
	return context.WithValue(ctx, outcomeKey{}, outcome), outcome
}

// An outcome lists at most this many of each kind of thing.
const few = 5

func keepFew[T any](list []T, more ...T) []T {
	return append(list, more[:min(len(more), max(0, few-len(list)))]...)
}

// note adds a remark, unless the outcome has it already.
func (o *Outcome) note(remark string) {
	if o.Note == "" {
		o.Note = remark
	} else if !strings.Contains(o.Note, remark) {
		o.Note += "; " + remark
	}
}

// take moves the news into the outcome.
func (o *Outcome) take(news *Outcome) {
	o.Opened = keepFew(o.Opened, news.Opened...)
	o.Downloads = keepFew(o.Downloads, news.Downloads...)
	o.Errors = keepFew(o.Errors, news.Errors...)
	o.note(news.Note)
	*news = Outcome{}
}
