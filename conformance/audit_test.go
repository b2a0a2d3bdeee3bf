package conformance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func init() {
	if err := testbed.UseInstalledAxe(); err != nil {
		panic(err)
	}
}

const accessibleFrame = `<html lang=en><title>Shop</title><main><h1>Shop</h1>`

func TestAnAuditAgreesWithAxeRunByPlaywright(t *testing.T) {
	t.Parallel()
	b := open(t, `<title>Shop</title><script>window.axe = window.mine = {}</script>
		<h1>Shop</h1><h4>Deals</h4><img src=/none.png><p style="color:#bbb">Pale</p><input type=password value=hunter2-x>
		<div><template shadowrootmode=open><a href=/x></a><iframe title=Near src=/inner></iframe></template></div>
		<iframe src="{{other}}/outer"></iframe>`,
		"/outer", `<select></select><iframe title=Deep src="{{base}}/inner"></iframe>`, "/inner", `<button></button>`)
	ours, err := testbed.AuditLines(b.ctx, b.Page)
	b.ok(err)
	theirs, err := testbed.PlaywrightAudits(b.ctx, b.URL())
	b.ok(err)
	if !slices.Equal(ours, theirs[0]) {
		t.Fatalf("drover:\n%s\nPlaywright:\n%s", strings.Join(ours, "\n"), strings.Join(theirs[0], "\n"))
	}
	b.has(strings.Join(ours, "\n"), "button-name critical button button", "select-name critical select", "link-name serious a", "color-contrast")
	b.is("axe === mine", "true")

	audit, err := b.Root().Audit(b.ctx, drover.AuditOptions{Rules: []string{"label", "button-name"}})
	b.ok(err)
	b.has(audit.Violations[1].Nodes[0].HTML, `value="[secret]"`)
	for _, node := range audit.Violations[0].Nodes {
		_, err := b.Eval(b.ctx, `$ref("`+node.Ref+`").textContent = "Buy"`)
		b.ok(err)
	}
	b.ok(b.Root().ExpectAccessible(b.ctx, drover.AuditOptions{Rules: []string{"button-name"}}))
}

func TestAnAuditKeepsRefsAndJudgesWhatItDoesNotShow(t *testing.T) {
	t.Parallel()
	b := open(t, accessibleFrame+`<h3>Deals</h3><p id=fine>Fine</p><button></button><button></button><img src=/none.png>`)
	had := b.ref("button").String()
	audit, err := b.Root().Audit(b.ctx, drover.AuditOptions{MaxViolations: 1, MaxNodes: 1})
	b.ok(err)
	v := audit.Violations[0]
	if v.ID != "button-name" || v.Count != 2 || len(v.Nodes) != 1 || v.Nodes[0].Ref != had || v.WCAG[0] != "4.1.2" || audit.Total != 2 || !audit.Truncated {
		t.Fatalf("the button is %s, and the audit %+v", had, audit)
	}
	b.fails(audit.Err(), drover.A11yViolations, "rules broken: 2")

	b.ok(b.Find("#fine").ExpectAccessible(b.ctx, drover.AuditOptions{MinImpact: drover.Minor}))
	others := drover.AuditOptions{DisableRules: []string{"button-name", "image-alt"}}
	b.ok(b.Root().ExpectAccessible(b.ctx, others))
	others.MinImpact = drover.Moderate
	b.fails(b.Root().ExpectAccessible(b.ctx, others), drover.A11yViolations, "heading-order")
	b.fails(b.Root().ExpectAccessible(b.ctx, drover.AuditOptions{Rules: []string{"color-contrst"}}), drover.InvalidArgument, "color-contrast")
}

func TestAnAuditThatMissedAFrameDoesNotPass(t *testing.T) {
	t.Parallel()
	needs(t, "interrupt")
	b := open(t, accessibleFrame+`<iframe title=Advert></iframe>`)
	b.ok(b.Root().ExpectAccessible(b.ctx, drover.AuditOptions{}))
	_, err := b.Eval(b.ctx, `document.querySelector("main").insertAdjacentHTML("beforeend", "<iframe title=Stuck src=/hang></iframe>")`)
	b.ok(err)
	b.fails(b.Root().ExpectAccessible(b.brief, drover.AuditOptions{}), drover.StateInvalid, "did not answer")
}
