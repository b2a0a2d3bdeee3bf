package command

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/app/session"
	"github.com/drover-browser/drover/internal/app/watch"
	"github.com/drover-browser/drover/internal/urlmatch"
)

// Host is the process that runs commands.
type Host struct {
	Commands Set
	Sessions *session.Manager
	// Daemon is nil in any process but the daemon.
	Daemon Daemon
	// View is nil where nobody could watch, as in a test run.
	View *watch.View
	// Caller and Progress are nil in the daemon. Progress takes what a long command prints as it goes.
	Caller   *Caller
	Progress io.Writer
	// Unrecorded is set where nothing will be exported.
	Unrecorded bool
}

// Daemon is what commands can ask of the daemon that runs them.
type Daemon interface {
	// Describe adds the daemon's facts to a result.
	Describe(*Result)
	// Stop ends every session and frees the socket. The process exits once it has answered.
	Stop(ctx context.Context) error
}

// Env is what a handler works with.
type Env struct {
	*Host
	Options *Options
	// Session is nil for a command that runs outside the queues.
	Session *session.Session
	// Outcome collects what the command's calls set off.
	Outcome *drover.Outcome

	// Superseded is set for a step of a script after which another changes the page.
	Superseded bool

	// isQuiet is set for a step of a script whose result nobody asked for.
	isQuiet bool
	// page is the tab that the command has used, which is the one to observe.
	page *drover.Page
	// asserts is set for a check, which must not pass on a tab that was opened for it.
	asserts bool
}

// Page returns the tab that the command is for.
func (e *Env) Page(ctx context.Context) (page *drover.Page, err error) {
	switch {
	case e.Options.Tab != "":
		page, err = e.Session.Find(ctx, e.Options.Tab)
	case e.asserts && e.Session.Active() == nil && !e.Session.IsAttached() && len(e.Session.Pages()) == 0:
		err = drover.Errorf(drover.StateInvalid, "session %s has no tab to check", e.Session.Name).WithHint("`go URL` first")
	default:
		page, err = e.Session.Page(ctx, e.Options.Launch)
	}
	e.page = page
	return page, err
}

// Context returns the session's context, starting a browser if there is none.
func (e *Env) Context(ctx context.Context) (*drover.Context, error) {
	return e.Session.Context(ctx, e.Options.Launch)
}

// Execute runs a command: in its session's queue, if it belongs there.
func (h *Host) Execute(ctx context.Context, inv *Invocation) Response {
	c := h.Commands.Find(inv.Name)
	if c == nil {
		return Respond(nil, usage("unknown command %q", inv.Name))
	}
	if !c.TakesTurn() {
		return Respond(c.invoke(ctx, &Env{Host: h, Options: &inv.Options}, inv))
	}
	var response Response
	err := session.CheckName(inv.Options.SessionName())
	if err == nil {
		err = h.Sessions.Use(ctx, inv.Options.SessionName(), inv.Options.MaxSessions, func(ctx context.Context, s *session.Session) error {
			if inv.Outlived {
				s.NoteLoss("the daemon was stopped since your last call, and this session's tabs, logins and refs went with it")
			}
			if response = h.Step(ctx, s, inv); response.Error != nil {
				return response.Error
			}
			return nil
		})
	}
	if err != nil && response.Error == nil {
		return Respond(nil, err)
	}
	return response
}

// Step runs a command in a session whose turn the caller holds, with its observation.
func (h *Host) Step(ctx context.Context, s *session.Session, inv *Invocation) Response {
	c := h.Commands.Find(inv.Name)
	loss := ""
	if c.Name != scriptCommand { // a script's first step hears of it
		loss = s.TakeLoss(ctx)
	}
	if loss != "" && !c.Afresh {
		return Respond(nil, drover.Errorf(drover.BrowserLost, "%s", loss).WithHint("`go URL` starts afresh"))
	}
	if err := s.Agrees(inv.Options.Launch); err != nil && c.Name != "quit" && c.Name != "detach" {
		return Respond(nil, err)
	}
	// On the blank page of a mistyped or ended session, "hidden" and "count 0" would pass.
	if c.Effect == Asserts && s.Current() == nil {
		return Respond(nil, drover.Errorf(drover.StateInvalid, "%s: session %s has opened nothing", c.Name, s.Name).WithHint("`go URL` first, or check --session"))
	}
	for _, value := range inv.Variables {
		if strings.TrimSuffix(value, "/") != urlmatch.Origin(value) { // the site under test is in every address
			s.DeclareSecret(value)
		}
	}
	env := &Env{Host: h, Options: &inv.Options, Session: s, asserts: c.Effect == Asserts}
	env.Superseded, env.isQuiet = inv.Superseded, inv.Line > 0 && inv.As == ""
	ctx, ended := env.record(drover.WithSettings(ctx, inv.Options.settings()), c, inv)
	ctx, env.Outcome = drover.Record(ctx)
	response := Respond(c.invokeInView(ctx, env, inv))
	ended(response.Failure())
	if response.Error != nil {
		if response.Error.Code == drover.BrowserLost {
			s.TakeLoss(ctx) // this error has told it
		}
		if d := env.Outcome.Dialog; d != nil && d.Handled {
			response.Error.With("dialog", d)
		}
		return response
	}
	if env.isQuiet && response.Result.Get("changed") != true {
		response.Result.hide(c.Echoes...)
	}
	observation := env.observe(ctx)
	addOutcome(response.Result.AddIf(loss != "", "lost", loss), env.Outcome)
	observation(response.Result)
	return response
}

func (c *Command) invoke(ctx context.Context, env *Env, inv *Invocation) (result *Result, err error) {
	// One command's fault must not take every session down with the daemon.
	defer func() {
		if fault := recover(); fault != nil {
			result, err = nil, asError(fmt.Errorf("%s: %v", c.Name, fault)).With("stack", string(debug.Stack()))
		}
	}()
	args := c.newArgs()
	if err := json.Unmarshal(inv.Args, args); err != nil {
		return nil, usage("the arguments of %s cannot be read: %w", c.Name, err)
	}
	result, err = c.run(ctx, env, args)
	if err != nil && c.Name != scriptCommand && !c.Reports {
		return nil, err
	}
	return result, err
}
