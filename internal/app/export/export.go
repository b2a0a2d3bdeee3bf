// Package export writes a session's steps as a test that holds no ref and no secret: a script, a Go file or a Playwright test.
// What each command looks like in those is part of its declaration.
package export

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/drover-browser/drover/internal/selector"
	"github.com/drover-browser/drover/internal/stepinfo"
)

// Test is steps made fit to run again.
type Test struct {
	steps []Step
	// base is the site of the first address.
	base     string
	secrets  secrets
	warnings []string
}

// New replaces the steps' refs and secrets.
func New(steps []Step) *Test {
	for i, step := range slices.Backward(steps) {
		if step.OnlyLeadsOn && (i == len(steps)-1 || (steps[i+1].Name == "go" && steps[i+1].Tab == step.Tab)) {
			steps = slices.Delete(steps, i, i+1)
		}
	}
	t := &Test{steps: steps, warnings: []string{}}
	latest := map[int]stepinfo.Selector{}
	for i := range steps {
		step := &steps[i]
		// An element that has gone, as before `expect hidden`, is called what it was called last.
		maps.Copy(latest, step.Usage.Selectors)
		t.replaceRefs(step, latest)
		t.secrets.takeFrom(step)
		if step.Carried != nil {
			step.remark = "this has what " + strings.Join(step.Carried, " and ") + " stood for in the session, which may differ in the next run"
		}
		if step.withRole(Cursor) != nil {
			step.remark = "a log cursor may differ from run to run; `logs clear` marks a place for good"
		}
		if address := step.withRole(Site); address != nil && t.base == "" {
			if parsed, err := url.Parse(address.Value); err == nil && parsed.User == nil && strings.HasPrefix(parsed.Scheme, "http") {
				t.base = parsed.Scheme + "://" + parsed.Host
			}
		}
	}
	for i := range steps {
		t.secrets.hideIn(&steps[i])
		if remark := steps[i].remark; remark != "" {
			t.Warn(fmt.Sprintf("step %d, %s: %s", i+1, steps[i].Name, remark))
		}
	}
	return t
}

const maxWarnings = 20

// Warn adds what the test's reader should know.
func (t *Test) Warn(warning string) {
	t.warnings = append(t.warnings[:min(len(t.warnings), maxWarnings-1)], warning)
}

// Warnings lists where the test is weaker than the session was.
func (t *Test) Warnings() []string { return t.warnings }

// Variables names what the environment must hold for the test to run.
func (t *Test) Variables() []string { return append([]string{}, t.secrets.names...) }

// Len counts the steps.
func (t *Test) Len() int {
	return len(slices.DeleteFunc(slices.Clone(t.steps), func(s Step) bool { return s.omitted }))
}

// nameField has a form find a field by the label or name in its durable selector, in place of its ref.
func (s *Step) nameField(arg *Arg, ref, value string) {
	field, name := s.Usage.Fields[ref], ""
	if steps, err := selector.Parse(field.Target); err == nil && len(steps) == 1 {
		if name = steps[0].Filters["name"]; steps[0].Kind == selector.Label || steps[0].Key == "name" {
			name = steps[0].Value
		}
	}
	if name == "" {
		s.remark = "it names a field by its ref, which holds in this session only; use fill, select or check for that field"
		return
	}
	arg.Value, s.Usage.Fields[name] = strings.ReplaceAll(name, "=", `\=`)+"="+value, field
}

func (t *Test) replaceRefs(step *Step, known map[int]stepinfo.Selector) {
	durable := func(ref int) string {
		found, ok := known[ref]
		switch {
		case !ok:
			step.omitted, step.remark = true, "left out, since its element had gone before a selector could be found; use a selector for it"
		case found.Positional && !step.omitted:
			step.remark = "no selector was unique, so this counts to the element; a name or a data-testid would be safer"
		}
		return found.Target
	}
	for i := range step.Args {
		arg := &step.Args[i]
		if ref, rest, found := selector.CutRef(arg.Value); found && arg.Target {
			arg.Value = durable(ref) + rest
		}
		if id := generatedID(*arg); id != "" && step.remark == "" {
			step.remark = "the id " + id + " looks generated, and may differ in the next run; a role, a label or a data-testid would be safer"
		}
		if label, value, _ := selector.CutField(arg.Value); arg.Secret == ByLabel {
			if _, isRef := selector.RefNumber(label); isRef {
				step.nameField(arg, label, value)
			}
		}
		if arg.Role == JS {
			arg.Value = regexp.MustCompile("\\$ref\\(\\s*[\"'`]@?e\\d+[\"'`]\\s*\\)").ReplaceAllStringFunc(arg.Value, func(call string) string {
				ref, _ := strconv.Atoi(strings.TrimFunc(call, func(r rune) bool { return r < '0' || r > '9' }))
				return "$ref(" + strconv.Quote(durable(ref)) + ")"
			})
		}
	}
	if step.withRole(JS) == nil {
		return
	}
	for ref := range step.Usage.Selectors {
		if slices.ContainsFunc(step.Args, func(arg Arg) bool {
			return regexp.MustCompile(fmt.Sprintf("[\"'`]@?e%d[\"'`]", ref)).MatchString(arg.Value)
		}) {
			step.omitted, step.remark = true, `left out, since it passes a ref around; write $ref("e5") in the script itself`
		}
	}
}

// generatedID returns an id of a target that has a counter or a hash in it, or "".
func generatedID(arg Arg) string {
	if !arg.Target {
		return ""
	}
	steps, _ := selector.Parse(arg.Value) // one with a variable in it is not judged
	for _, step := range steps {
		var ids []string
		if step.Kind == selector.Attr && step.Key == "id" {
			ids = []string{"#" + step.Value}
		} else if step.Kind == selector.CSS {
			ids = regexp.MustCompile(`#(?:[\w-]|\\.)+`).FindAllString(regexp.MustCompile(`\[.*?\]`).ReplaceAllString(step.Value, ""), -1)
		}
		if i := slices.IndexFunc(ids, regexp.MustCompile(`[-_]\d+([-_]|$)|\d\d|\d[a-zA-Z]+\d|^#\\?[:_«]r`).MatchString); i >= 0 {
			return ids[i]
		}
	}
	return ""
}

// CutBase returns what follows a site in an address on that site.
func CutBase(address, base string) (rest string, found bool) {
	rest, found = strings.CutPrefix(address, base)
	return rest, found && base != "" && (rest == "" || strings.Contains("/?#", rest[:1]))
}
