package drover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/snapshot"
	"github.com/drover-browser/drover/internal/textfit"
)

// Code names a kind of failure. The CLI and the MCP server use the same codes.
type Code = fault.Code

// The kinds of failure.
const (
	NoMatch          = fault.NoMatch
	Ambiguous        = fault.Ambiguous
	NotActionable    = fault.NotActionable
	NotApplied       = fault.NotApplied
	StaleRef         = fault.StaleRef
	BareRef          = fault.BareRef
	Timeout          = fault.Timeout
	NavigationFailed = fault.NavigationFailed
	DialogOpen       = fault.DialogOpen
	ExpectMismatch   = fault.ExpectMismatch
	A11yViolations   = fault.A11yViolations
	EvalThrew        = fault.EvalThrew
	InvalidArgument  = fault.InvalidArgument
	Unsupported      = fault.Unsupported
	StateInvalid     = fault.StateInvalid
	BrowserNotFound  = fault.BrowserNotFound
	BrowserLost      = fault.BrowserLost
	Blocked          = fault.Blocked
	Limit            = fault.Limit
	// Cancelled means that the caller's context was cancelled.
	Cancelled = fault.Cancelled
	// FileFailed means that a file could not be read or written.
	FileFailed = fault.FileFailed
	// Internal is a fault in drover, or an answer from the browser that it does not know.
	Internal = fault.Internal
)

// Error is every error that this package returns. It has a Code, a Message that names the call and
// the cause, a Hint with the next step, and a Detail map. WithHint and With set the last two.
type Error = fault.Error

// CodeOf returns the code of an error from this package, and "" for any other.
func CodeOf(err error) Code { return fault.CodeOf(err) }

// Errorf makes an error with a code. As with [fmt.Errorf], %w wraps another.
func Errorf(code Code, format string, args ...any) *Error { return fault.Errorf(code, format, args...) }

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
	if known {
		op.addCoverSnapshot(e)
	}
	switch {
	case known && e.Code == StaleRef:
		op.addRecoverySnapshot(e, p.Root())
	case known && e.Code == NavigationFailed:
		p.context.network.ExplainBlock(p.id, e)
	case fault.IsRetryable(err) && op.timeout > 0:
		e.Message += " (waited " + op.waited() + ")"
	case known:
	case errors.Is(err, fault.ErrDialog):
		err = notify.Read(&p.context.mu, func() *Dialog { return op.dialog }).blocks()
	case errors.Is(err, context.DeadlineExceeded):
		err = notify.Read(&p.context.mu, op.silence)
	}
	return fault.Explain(op.name, err)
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
	if p.dialog != nil {
		return p.dialog.blocks()
	}
	e := fault.Wrap(Timeout, context.DeadlineExceeded, "")
	for _, other := range p.context.pages {
		if other != p && other.dialog != nil {
			e.Message = fmt.Sprintf("the page did not answer in %s, perhaps because tab %s has a dialog open", op.waited(), other.id)
			return e.WithHint("`dialog dismiss --tab %s`", other.id)
		}
	}
	if p.main.heading != nil {
		e.Message = fmt.Sprintf("the tab is still waiting for %s after %s", op.shownURL(p.main.heading.url), op.waited())
		if p.can.ClosePrompts != nil && strings.HasPrefix(p.main.heading.url, "https:") {
			return e.WithHint("raise --timeout, or `go` elsewhere; a site that asks for a client certificate waits for a choice in the window (--headed)")
		}
		return e.WithHint("raise --timeout, or `go` elsewhere")
	}
	e.Message = fmt.Sprintf("the page did not answer in %s; one of its scripts may be running without end", op.waited())
	return e.WithHint("raise --timeout, or `reload` to stop the script")
}

// shownURL fits an address for a message. The page may have made it of what was entered.
func (c *Context) shownURL(url string) string { return secret.ShownURL(c.maskedURL(url)) }

func (op *operation) shownURL(url string) string { return op.page.context.shownURL(url) }

// Match is an element that a locator matched.
type Match struct {
	Ref  string `json:"ref"`
	Role string `json:"role"`
	Name string `json:"name"`
	Text string `json:"text"`
	// Context is the words of its row or card, where there are several matches.
	Context string `json:"context,omitempty"`
	Hidden  bool   `json:"hidden,omitempty"`
}

func (m Match) String() string {
	line := m.Ref + ": " + m.Role
	if m.Name != "" {
		line += " " + textfit.Quote(m.Name)
	}
	if m.Text != "" && m.Text != m.Name {
		line += " text=" + textfit.Quote(m.Text)
	}
	if m.Hidden {
		line += " (hidden)"
	}
	if m.Context != "" {
		line += " in " + textfit.Quote(m.Context)
	}
	return line
}

func refName(d snapshot.Document, id int) string { return "e" + strconv.Itoa(d.Ref(id)) }

func (d *document) match(b engine.Brief) Match {
	return Match{Ref: refName(d, b.ID), Role: b.Role, Name: b.Name, Text: b.Text, Context: b.Context, Hidden: b.Hidden}
}

// spoken names an element within a sentence.
func spoken(b *engine.Brief) string {
	switch {
	case b == nil:
		return "the element"
	case b.Name == "":
		return "the " + b.Role
	}
	return b.Role + " " + textfit.Quote(b.Name)
}

func noMatch() *Error {
	return fault.Retryable(Errorf(NoMatch, "nothing matches").WithHint("take a snapshot to see what is there"))
}

// recycled is the error for an element whose row shows another record since the action found it. The record may yet be drawn again.
func recycled() *Error {
	return fault.Retryable(Errorf(StaleRef, "its list gave the row to another record before the input landed, so none was sent to it").
		With("reason", "reused").WithHint("take a snapshot, and choose the row again"))
}

// worded gives the engine's refusal its code and its words.
func (r *refusal) worded() *Error {
	switch r.Kind {
	case "no-match":
		return noMatch()
	case "stale":
		return fault.Retryable(Errorf(NotActionable, "the element keeps leaving the page").With("reason", "moving").
			WithHint("wait for the page to settle, then take a snapshot"))
	case "recycled":
		return recycled()
	case "no-property":
		return Errorf(InvalidArgument, "the browser knows no CSS property %s", textfit.Quote(r.Note)).WithHint("write it as in CSS, like background-color")
	case "outside":
		return Errorf(InvalidArgument, "the position %s is outside %s, which is %s", r.Note, spoken(r.Element), r.Options[0]).
			WithHint("a position is in CSS pixels from the element's top left corner")
	case "ambiguous":
		return r.ambiguous()
	case "not-actionable":
		return r.notActionable()
	case "no-option":
		return r.noOption()
	case "rejected":
		return r.rejected()
	case "limit":
		return Errorf(Limit, "%s", r.Note).WithHint("use a CSS target, or eval")
	default:
		return Errorf(InvalidArgument, "%s", r.Note).WithHint("`drover help targets` shows the forms of a target")
	}
}

func (r *refusal) ambiguous() *Error {
	matches, lines := make([]Match, len(r.Others)), make([]string, len(r.Others))
	for i, other := range r.Others {
		matches[i] = r.doc.match(other)
		if lines[i] = matches[i].String(); i < len(r.Options) && r.Options[i] != strconv.Itoa(i) {
			lines[i] += " (nth " + r.Options[i] + ")"
		}
	}
	if r.Count > len(lines) {
		lines = append(lines, "…")
	}
	return Errorf(Ambiguous, "%d elements fit: %s", r.Count, strings.Join(lines, "; ")).With("count", r.Count).With("matches", matches).
		WithHint("%s", cmp.Or(textfit.Line(r.Note), "use one of the refs, pick with --nth N, or narrow the target"))
}

func (r *refusal) notActionable() *Error {
	subject := spoken(r.Element)
	if r.Reason == "covered" {
		return coveredBy(subject, r.doc, r.Others[0])
	}
	message, reason, hint := subject+" is "+r.Reason, r.Reason, ""
	switch r.Reason {
	case "hidden":
		if hint = "open or hover over what reveals it"; r.Count > 1 {
			message = fmt.Sprintf("all %d matches are hidden", r.Count)
		}
	case "disabled":
		hint = "do first what the page needs to enable it"
	case "readonly":
		hint = "the page does not let it be edited; it may have a picker to click"
	case "moving":
		hint = "wait for it to come to rest, or raise --timeout"
	case "unfocusable":
		message, reason, hint = subject+" cannot take keys", "wrong-kind", "close what holds the focus, or click the element"
	default:
		message, hint = subject+" is the wrong kind of element", "take a snapshot and choose the control itself"
	}
	if r.Note != "" {
		message += ": " + r.Note
	}
	e := Errorf(NotActionable, "%s", message).With("reason", reason).WithHint("%s", hint)
	fault.RetryableIf(r.Reason != "wrong-kind", e)
	return e
}

func coveredBy(subject string, d *document, cover engine.Brief) *Error {
	ref := refName(d, cover.ID)
	return fault.Retryable(Errorf(NotActionable, "%s is covered by %s (%s)", subject, spoken(&cover), ref).
		With("reason", "covered").With("cover", d.match(cover)).WithHint("deal with %s first: `snapshot --selector %s`", ref, ref))
}

func (r *refusal) noOption() *Error {
	quoted := make([]string, len(r.Options))
	for i, option := range r.Options {
		quoted[i] = textfit.Quote(option)
	}
	if r.Count > len(quoted) {
		quoted = append(quoted, fmt.Sprintf("and %d more", r.Count-len(quoted)))
	}
	hint := "give an option's value or its whole label"
	if r.Count == 0 {
		hint = "if it takes any text, use fill; if its entries lack the role of an option, click it with --observe delta, click the entry, " +
			"and click beside the list if it stays open"
	}
	return fault.Retryable(Errorf(NoMatch, "%s has no option %s; it has %s", spoken(r.Element), textfit.Quote(r.Note), cmp.Or(strings.Join(quoted, ", "), "none")).
		With("options", r.Options).WithHint("%s", hint))
}

func (r *refusal) rejected() *Error {
	form := map[string]string{
		"date": "2031-03-09", "time": "18:45", "datetime-local": "2031-03-09T18:45", "month": "2031-03", "week": "2031-W10",
		"color": "#3366cc", "range": "a number on one of its steps, within its bounds",
	}[r.Note]
	return Errorf(NotApplied, "%s cannot hold that value: the browser would put %s in its place", spoken(r.Element), textfit.Quote(r.Options[0])).
		WithHint("a %s input takes %s", r.Note, form)
}
