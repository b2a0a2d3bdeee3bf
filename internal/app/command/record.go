package command

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/app/session"
	"github.com/drover-browser/drover/internal/stepinfo"
)

// IsRecorded reports whether the command can be a step of a test: it moves, acts, asserts or sets the stage.
func (c *Command) IsRecorded() bool {
	return !c.Unrecorded && (c.Go != nil || c.ChangesPage() || c.Effect == Asserts)
}

// checks reports whether a call of the command is an assertion.
func (c *Command) checks(given json.RawMessage) bool {
	if args := c.newArgs(); c.ChecksWith != "" && json.Unmarshal(given, args) == nil {
		return slices.ContainsFunc(paramsOf(args), func(p Param) bool { return p.Name == c.ChecksWith && !p.field.IsZero() })
	}
	return c.Effect == Asserts
}

// A mover is the arguments of a read, which may have it leave the page other than it was.
type mover interface{ moves() bool }

// records reports whether a call of the command is a step of a test.
func (c *Command) records(given json.RawMessage) bool {
	if !c.IsRecorded() {
		return false
	}
	if args, mayMove := c.newArgs().(mover); mayMove {
		return json.Unmarshal(given, args) == nil && args.moves()
	}
	return c.ChecksWith == "" || c.checks(given)
}

// record gets ready to add a command to its session's recording, and returns what does so once it has ended.
func (e *Env) record(ctx context.Context, c *Command, inv *Invocation) (noting context.Context, ended func(failure *drover.Error)) {
	if e.Unrecorded || !c.records(inv.Args) {
		return ctx, func(*drover.Error) {}
	}
	s, before := e.Session, e.Session.Active()
	step := session.RecordedStep{Name: c.Name, Args: inv.Args, StepFacts: session.StepFacts{
		Timeout: time.Duration(inv.Options.Timeout), OnDialog: (*drover.DialogAnswer)(inv.Options.OnDialog),
		Usage: &stepinfo.Usage{}, Variables: inv.Variables, Carried: inv.Carried, Tab: -1,
	}}
	// An id names a tab in this run only, and an index in the next too.
	named := tabArgs{Which: inv.Options.Tab}
	if strings.HasPrefix(c.Name, "page ") {
		_ = json.Unmarshal(inv.Args, &named) // the command reports what cannot be read
	}
	id := ""
	if named.Which != "" {
		id, _ = s.Identify(ctx, named.Which) // as above
		step.Tab = slices.IndexFunc(s.Pages(), func(p *drover.Page) bool { return p.ID() == id })
	}
	// A test has to open what the session found open: a page from before `export --clear`, or a person's tab.
	var opening *session.RecordedStep
	if s.Recording.Kept == 0 && before != nil && c.Name != "go" && before.URL() != "about:blank" {
		opening = openingOf(s, before)
	}
	return stepinfo.With(ctx, step.Usage), func(failure *drover.Error) {
		if r := &s.Recording; failure != nil {
			if failure.Code == drover.NotApplied && !slices.Contains(r.Unapplied, c.Name) {
				r.Unapplied = append(r.Unapplied, c.Name)
			}
			return
		}
		step.Active, step.Switched = slices.Index(s.Pages(), s.Active()), s.Active() != before
		step.Navigated, step.HadDialog = e.Outcome.Navigated, e.Outcome.Dialog != nil
		if opening != nil {
			s.Record(*opening)
		}
		if c.Name == "page select" && step.Tab < 0 && s.Active() != nil {
			step = *openingOf(s, s.Active())
		} else if id != "" && step.Tab < 0 {
			step.Tab = slices.IndexFunc(s.Pages(), func(p *drover.Page) bool { return p.ID() == id })
		}
		s.Record(step)
	}
}

func openingOf(s *session.Session, page *drover.Page) *session.RecordedStep {
	args, _ := json.Marshal(openArgs{URL: URL(page.URL())}) // a string always encodes
	facts := session.StepFacts{Usage: &stepinfo.Usage{}, Tab: -1, Active: slices.Index(s.Pages(), page), Switched: true}
	return &session.RecordedStep{Name: "page open", Args: args, StepFacts: facts}
}
