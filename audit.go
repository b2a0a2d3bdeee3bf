package drover

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/drover-browser/drover/internal/axe"
	"github.com/drover-browser/drover/internal/textfit"
)

// Impact says how badly a violation hinders people.
type Impact string

// The impacts, from the least.
const (
	Minor    Impact = "minor"
	Moderate Impact = "moderate"
	Serious  Impact = "serious"
	Critical Impact = "critical"
)

func (i Impact) rank() int { return slices.Index([]Impact{Minor, Moderate, Serious, Critical}, i) }

// AuditOptions choose the rules of an accessibility audit, and how much of its result to describe.
type AuditOptions struct {
	// MinImpact is [Serious] by default.
	MinImpact Impact
	// Rules runs only these rules of axe-core. DisableRules runs all others.
	Rules, DisableRules []string
	// MaxViolations and MaxNodes bound the violations that are described, and the nodes of each. 0 is no bound.
	MaxViolations, MaxNodes int
}

// Audit is what axe-core found.
type Audit struct {
	// Violations come the worst first. Total counts them before the bound.
	Violations []Violation
	Total      int
	// Passes counts the rules that held, and Incomplete those that need a person's judgement.
	Passes, Incomplete int
	// Truncated is set when a violation or a node was left out.
	Truncated bool
	// Unaudited has the refs of frames that did not answer.
	Unaudited []string
}

// Violation is a rule that some elements break.
type Violation struct {
	ID     string `json:"id"`
	Impact Impact `json:"impact"`
	// WCAG lists success criteria, such as 1.4.3. It is empty for a best practice.
	WCAG    []string    `json:"wcag"`
	Help    string      `json:"help"`
	HelpURL string      `json:"helpUrl"`
	Nodes   []AuditNode `json:"nodes"`
	// Count is the number of nodes before the bound.
	Count int `json:"count"`
}

// AuditNode is an element that breaks a rule.
type AuditNode struct {
	// Ref is empty if the element left the page during the audit.
	Ref string `json:"ref,omitempty"`
	// HTML is its start tag.
	HTML string `json:"html"`
	Fix  string `json:"fix"`
}

// Audit runs axe-core on the first match and the frames in it. [Page.Root] is the whole page.
func (l Locator) Audit(ctx context.Context, options AuditOptions) (audit Audit, err error) {
	err = l.page.do(ctx, l.named("a11y"), func(op *operation) error {
		if options.MinImpact = cmp.Or(options.MinImpact, Serious); options.MinImpact.rank() < 0 {
			return Errorf(InvalidArgument, "there is no impact %q", options.MinImpact).WithHint("it is minor, moderate, serious or critical")
		}
		if len(options.Rules) > 0 && len(options.DisableRules) > 0 {
			return Errorf(InvalidArgument, "rules cannot be both chosen and disabled").WithHint("give one of the two")
		}
		// Getting axe-core and running it can take as long as loading a page. Waiting for the target does not.
		long := max(op.settings.Timeout, op.settings.LoadTimeout)
		op.allow(long)
		rules, err := loadAxe(op.ctx)
		if err != nil {
			return err
		}
		op.allow(op.settings.Timeout)
		var subject struct {
			ID    int `json:"id"`
			Count int `json:"count"`
		}
		d, err := op.poll(l, "auditSubject", nil, &subject)
		if err != nil {
			return err
		}
		if subject.Count > 1 {
			op.outcome.Note = fmt.Sprintf("%d elements match, and only the first was audited", subject.Count)
		}
		op.allow(long)
		audit, err = (&auditor{op: op, axe: rules, options: options}).run(element{d, subject.ID})
		return err
	})
	return audit, err
}

// ExpectAccessible fails with [A11yViolations] if an audit finds any. It does not poll.
func (l Locator) ExpectAccessible(ctx context.Context, options AuditOptions) error {
	audit, err := l.Audit(ctx, options)
	if err != nil {
		return err
	}
	return audit.Err()
}

// Err judges the whole audit, not only the part that is described. An audit that missed a frame does not pass.
func (a Audit) Err() error {
	if a.Total > 0 {
		names := make([]string, len(a.Violations))
		for i, v := range a.Violations {
			names[i] = fmt.Sprintf("%s (%s, %d)", v.ID, v.Impact, v.Count)
		}
		return Errorf(A11yViolations, "a11y: rules broken: %d; %s", a.Total, textfit.Cut(strings.Join(names, ", "), 400)).
			With("count", a.Total).With("violations", a.Violations).WithHint("`a11y` lists their elements with refs, and `locators REF` finds one in the source")
	}
	if len(a.Unaudited) > 0 {
		return Errorf(StateInvalid, "a11y: the frames %s did not answer, so the absence of violations cannot be confirmed", strings.Join(a.Unaudited, ", ")).
			WithHint("wait until they have loaded, or audit a part of the page without them")
	}
	return nil
}

// AxeNotice returns the licence texts of axe-core, which a program that contains it must pass on.
func AxeNotice(ctx context.Context) (string, error) {
	rules, err := loadAxe(ctx)
	if err != nil {
		return "", err
	}
	return rules.Notice(), nil
}

func loadAxe(ctx context.Context) (*axe.Package, error) {
	rules, err := axe.Load(ctx)
	if err != nil {
		return nil, Errorf(Unsupported, "this build does not contain axe-core, and %w", err).
			WithHint("use a release build, install npm, or set %s to the npm package axe-core@%s", axe.DirVariable, axe.Version)
	}
	return rules, nil
}
