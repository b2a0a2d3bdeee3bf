package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/app/export"
	"github.com/drover-browser/drover/internal/app/session"
	"github.com/drover-browser/drover/internal/app/suite"
	"github.com/drover-browser/drover/internal/files"
	"github.com/drover-browser/drover/internal/urlmatch"
)

type exportArgs struct {
	Format string     `flag:"format" enum:"script|go|playwright" help:"by default as the file's name ends, or else script"`
	Output OutputPath `flag:"output" short:"o" value:"FILE" help:"where to save it, such as signin.drover, signin_test.go or signin.spec.ts"`
	Clear  bool       `flag:"clear" help:"then forget the steps, so that the next export starts here"`
	// Dir is where the test will lie.
	Dir string
}

func (a *exportArgs) Prepare(caller *Caller) error {
	if a.Dir = caller.Dir; a.Output != "" {
		a.Dir = filepath.Dir(string(a.Output))
	}
	a.Format = cmp.Or(a.Format, map[string]string{".go": "go", ".ts": "playwright"}[filepath.Ext(string(a.Output))], "script")
	return nil
}

const maxShownExport = 20_000

func init() { register(groupTest, 20, func() Set { return Set{exportCommand()} }) }

func exportCommand() *Command {
	return Define(Spec{
		Name: "export", Summary: "Turn the session's successful steps and assertions into a test.",
		Details: "Nothing has to be started first. Each ref becomes the durable selector that it had when it was used, " +
			"and each secret an environment variable, listed in `env`. A step that Playwright has no form for is a warning and a failing line.",
		Examples: []string{"export -o signin.drover", "export --format go -o signin_test.go", "export -o signin.spec.ts"},
		Place:    InIdleSession, Afresh: true,
	}, exportSession)
}

func exportSession(ctx context.Context, env *Env, a *exportArgs) (*Result, error) {
	recording := &env.Session.Recording
	if recording.Kept == 0 {
		return nil, drover.Errorf(drover.StateInvalid, "export: session %s has taken no steps", env.Session.Name).WithHint("`go URL`, act and `expect`, then export")
	}
	kept, err := recording.Steps()
	if err != nil {
		return nil, err
	}
	steps := make([]export.Step, len(kept))
	for i, recorded := range kept {
		if steps[i], err = env.Commands.Find(recorded.Name).ExportStep(recorded, a.Dir); err != nil {
			return nil, err
		}
	}
	test := export.New(steps)
	if recording.Dropped > 0 {
		test.Warn(fmt.Sprintf("the last %d steps are missing: a session keeps its first %d, up to %d MB",
			recording.Dropped, session.MaxRecordedSteps, session.MaxRecordedBytes>>20))
	}
	if len(recording.Unapplied) > 0 {
		test.Warn("steps that were NOT_APPLIED are left out, though their input reached the page: " + strings.Join(recording.Unapplied, ", "))
	}
	if !slices.ContainsFunc(kept, func(s session.RecordedStep) bool { return env.Commands.Find(s.Name).checks(s.Args) }) {
		test.Warn("it checks only that each step works; add an `expect` for the outcome")
	}
	ending := map[string]string{"script": suite.Extension, "go": "_test.go", "playwright": ".spec.ts"}[a.Format]
	if a.Output != "" && !strings.HasSuffix(string(a.Output), ending) {
		test.Warn("a test is found in its folder only if its name ends in " + ending)
	}
	text, place := "", export.Place{Dir: a.Dir, File: string(a.Output), Baselines: baselineDir(env), States: env.Sessions.Path("state")}
	switch a.Format {
	case "go":
		text, err = test.Go(place)
	case "playwright":
		text = test.Playwright(place)
	default:
		text = test.Script()
	}
	if err == nil && a.Output != "" {
		err = files.For(ctx).Write(string(a.Output), []byte(text), 0o666)
	} else if err == nil && len(text) > maxShownExport {
		err = drover.Errorf(drover.Limit, "export: the test has %d bytes, and at most %d are printed", len(text), maxShownExport).WithHint("save it with -o FILE")
	}
	if err != nil {
		return nil, err
	}
	if a.Clear {
		*recording = session.Recording{}
	}
	if a.Output == "" { // as text it is the test and nothing else, so that it can be redirected
		return NewResult().Body("text", strings.TrimSuffix(text, "\n")).Shown("format", a.Format, "").Shown("steps", test.Len(), "").
			Shown("env", test.Variables(), "").Shown("warnings", test.Warnings(), ""), nil
	}
	return NewResult().Add("path", a.Output).Shown("format", a.Format, "").Add("steps", test.Len()).
		AddIf(len(test.Variables()) > 0, "env", test.Variables()).AddIf(len(test.Warnings()) > 0, "warnings", test.Warnings()), nil
}

// ExportStep turns a recorded step back into its arguments, with paths that start from dir.
func (c *Command) ExportStep(recorded session.RecordedStep, dir string) (export.Step, error) {
	step := export.Step{Name: c.Name, StepFacts: recorded.StepFacts, Go: c.Go, Playwright: c.Playwright, Acts: c.Effect == Acts}
	args := c.newArgs()
	if err := json.Unmarshal(recorded.Args, args); err != nil {
		return step, err
	}
	if custom, ok := args.(restorer); ok {
		if err := custom.restore(); err != nil {
			return step, err
		}
	}
	_, step.OnlyLeadsOn = args.(mover)
	for _, p := range paramsOf(args) {
		if p.Role == export.Variable {
			step.VariableFlag = p.Name
		}
		if p.Role == export.LeftOut || (p.field.IsZero() && p.Optional && p.Default == "") {
			continue
		}
		for _, value := range p.values() {
			arg := export.Arg{
				Name: p.Name, Value: fmt.Sprint(value.Interface()),
				Positional: p.Positional, Switch: p.Type() == "boolean", Role: p.Role, Secret: p.Secret,
			}
			if relative, err := filepath.Rel(dir, arg.Value); p.IsPath() && err == nil {
				arg.Value = filepath.ToSlash(relative)
			}
			switch typed := value.Interface().(type) {
			case Target:
				arg.Target = true
			case URL:
				arg.Value, _ = urlmatch.Normalize(arg.Value) // it has been used
			case float64:
				arg.Value = strconv.FormatFloat(typed, 'f', -1, 64)
			}
			if p.Positional || p.Default == "" || arg.Value != p.Default {
				step.Args = append(step.Args, arg)
			}
		}
	}
	return step, nil
}

// A restorer is arguments whose Prepare moved a value out of its flag, and which put it back for export.
type restorer interface{ restore() error }
