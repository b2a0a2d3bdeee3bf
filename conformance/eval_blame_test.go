package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover"
)

func TestAScriptsRejectionIsNoErrorOfThePage(t *testing.T) {
	needs(t, "logs")
	t.Parallel()
	b := open(t, `<script>async function fail() { throw new Error("mine") }</script>`)
	for _, script := range []string{
		`Promise.reject(new Error("mine"))`, `const a = 1; fail()`, `return fail()`, `await 0; fail();`, `await 0; return fail()`,
		`(async () => { await 0; await fail() })()`,
	} {
		b.fails(errorOf(b.Eval(b.ctx, script)), drover.EvalThrew, "mine")
	}
	b.fails(b.WaitFunc(b.brief, "fail()"), drover.Timeout)
	b.is(`await (0); "a;b"`, `"a;b"`)
	b.is(`await new Promise(done => setTimeout(done, 50)); 1 // one; two`, "1")
	b.ok(b.Context().ExpectNoErrors(b.ctx, 0))
}

func TestEvalRefusesArgumentsThatNothingTakes(t *testing.T) {
	t.Parallel()
	b := open(t, `<p>`)
	for _, script := range []string{"1 + 1", "({a: 1})", "undefined"} {
		b.fails(errorOf(b.Eval(b.ctx, script, 3)), drover.InvalidArgument, "not a function")
	}
}
