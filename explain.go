package drover

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/textfit"
)

// Why an operation is interrupted.
var (
	errBrowserLost = errors.New("the browser crashed or was closed")
	errCrashed     = errors.New("the tab crashed")
	errTabClosed   = errors.New("the tab was closed")
	errClosed      = errors.New("the session was closed")
	errDialog      = errors.New("a dialog is open")
)

// explain turns any error into an [*Error] whose message begins with the name of the call.
func explain(name string, err error) error {
	if err == nil {
		return nil
	}
	e := classify(err)
	if e.named {
		return e
	}
	named := *e
	named.Message, named.named, named.passing = name+": "+e.Message, true, false
	return &named
}

func classify(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	switch {
	case errors.Is(err, driver.ErrLost), errors.Is(err, errBrowserLost):
		return Errorf(BrowserLost, "%w", errBrowserLost).WithHint("its tabs and logins are gone; `go URL` starts afresh")
	case errors.Is(err, errCrashed):
		return Errorf(BrowserLost, "%w", err).WithHint("`go URL` opens a new tab")
	case errors.Is(err, errTabClosed), errors.Is(err, errClosed):
		return Errorf(StateInvalid, "%w", err).WithHint("`pages` lists the open tabs, and `go URL` opens one")
	case errors.Is(err, context.Canceled):
		return Errorf(Cancelled, "interrupted: %w", err)
	case errors.Is(err, context.DeadlineExceeded):
		return (&Error{Code: Timeout, Message: "the browser did not answer in time", cause: err}).WithHint("raise --timeout")
	case errors.Is(err, driver.ErrTooLarge):
		return Errorf(Limit, "%w", err).WithHint("ask for less")
	case errors.Is(err, driver.ErrClassic):
		return Errorf(Unsupported, "%w", err).WithHint(useChromiumOrFirefox)
	case errors.Is(err, errors.ErrUnsupported):
		return Errorf(Unsupported, "%w", err).WithHint(useChromium)
	case errors.Is(err, driver.ErrNoDocument):
		return Errorf(Timeout, "the page or frame was still changing documents").WithHint("`wait load`, then try again")
	}
	return Errorf(Internal, "%w", err).WithHint("this is a fault in drover or the browser; please report it")
}

// explain adds what the page's state says about the error.
func (op *operation) explain(err error) error {
	p := op.page
	if errors.Is(err, driver.ErrLost) {
		// The driver's failure can come just before the event that tells what was lost.
		select {
		case <-op.life.Done():
			err = context.Cause(op.life)
		case <-time.After(200 * time.Millisecond):
		}
	}
	e, known := errors.AsType[*Error](err)
	switch {
	case known && e.Code == StaleRef:
		op.addRecoverySnapshot(e)
	case known && e.Code == NavigationFailed:
		p.blameBlock(e)
	case known && e.passing && op.timeout > 0:
		e.Message += " (waited " + op.waited() + ")"
	case known:
	case errors.Is(err, errDialog):
		err = notify.Read(&p.context.mu, func() *Dialog { return op.dialog }).blocks()
	case errors.Is(err, context.DeadlineExceeded):
		err = notify.Read(&p.context.mu, op.silence)
	}
	return explain(op.name, err)
}

func (op *operation) waited() string {
	took := min(op.timeout, op.timeout-time.Until(op.deadline))
	if took < op.timeout {
		took = took.Round(10 * time.Millisecond)
	}
	return took.String()
}

// silence says why the page gave no answer. The caller holds the mutex.
func (op *operation) silence() error {
	p := op.page
	e := &Error{Code: Timeout, cause: context.DeadlineExceeded}
	for _, other := range p.context.pages {
		if other != p && other.dialog != nil {
			e.Message = fmt.Sprintf("the page did not answer in %s, perhaps because tab %s has a dialog open", op.waited(), other.id)
			return e.WithHint("`dialog dismiss --tab %s`", other.id)
		}
	}
	if p.main.heading != nil {
		e.Message = fmt.Sprintf("the tab is still waiting for %s after %s", op.shownURL(p.main.heading.url), op.waited())
		return e.WithHint("raise --timeout, or `go` elsewhere")
	}
	e.Message = fmt.Sprintf("the page did not answer in %s; one of its scripts may be running without end", op.waited())
	return e.WithHint("raise --timeout, or `reload` to stop the script")
}

// shownURL fits an address for a message.
func shownURL(url string) string { return textfit.Line(textfit.Cut(secret.URL(url), 200)) }

// shownURL is for an address that the page made, which may hold what was entered.
func (op *operation) shownURL(url string) string { return shownURL(op.page.context.maskedURL(url)) }
