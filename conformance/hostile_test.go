package conformance_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/drover-browser/drover"
)

const greeter = `<form id=f><label>Name <input id=who></label><button type=button id=it>Greet</button></form><p id=said></p>
	<script nonce=own>var field = who, out = said; it.addEventListener('click', () => out.textContent = 'Hi ' + field.value)</script>`

func (b *bed) greets() {
	b.t.Helper()
	b.ok(b.ref(`textbox "Name"`).Fill(b.ctx, "Ada"))
	b.has(b.delta(func(ctx context.Context) error { return b.Role("button", "Greet").Click(ctx) }).Delta, "Hi Ada")
	b.ok(b.Text("Hi Ada").ExpectVisible(b.ctx))
	b.is("({said: [out.textContent]})", `{"said":["Hi Ada"]}`)
	_, err := b.Root().ReadHTML(b.ctx, drover.Span{})
	b.ok(err)
}

func TestStrictPolicy(t *testing.T) {
	t.Parallel()
	open(t, `<meta http-equiv=Content-Security-Policy content="default-src 'nonce-own'; require-trusted-types-for 'script'">`+greeter).greets()
}

func TestNamesThatShadowTheDOM(t *testing.T) {
	needs(t, "isolated-world")
	t.Parallel()
	var fields strings.Builder
	for name := range strings.FieldsSeq(`parentNode firstChild nextSibling nodeType localName getAttribute matches shadowRoot attributes textContent contains closest
		querySelector querySelectorAll getBoundingClientRect assignedSlot isConnected childElementCount scrollHeight previousSibling getAnimations id style`) {
		fields.WriteString(`<input type=hidden name=` + name + `>`)
	}
	open(t, strings.Replace(greeter, "</form>", fields.String()+"</form>", 1)+
		`<img name=title><img name=activeElement><img name=elementFromPoint><img name=body><img name=querySelectorAll><div id=__drover></div><div id=__droverTap></div>`).greets()
}

func TestOverwrittenBuiltIns(t *testing.T) {
	needs(t, "isolated-world")
	t.Parallel()
	open(t, greeter+`<script>JSON.stringify = Array.prototype.map = Object.keys = Element.prototype.getAttribute = Document.prototype.elementFromPoint = () => 'mine'
		Object.prototype.toJSON = undefined; window.getComputedStyle = window.Map = window.WeakMap = null; Node.prototype.getRootNode = null</script>`).greets()
}

func TestAPageThatReplacesPromise(t *testing.T) {
	needs(t, "isolated-world")
	t.Parallel()
	b := open(t, `<script>Promise = function () { this.then = () => {} }</script><button onclick="setTimeout(() => this.after('Saved'), 50)">Save</button>`)
	b.snap()
	b.has(b.delta(func(ctx context.Context) error { return b.Find("button").Click(ctx) }).Delta, "Saved")
}

func TestPageCannotReachTheEngine(t *testing.T) {
	needs(t, "isolated-world")
	t.Parallel()
	b := open(t, greeter)
	b.greets()
	b.is("Object.getOwnPropertyNames(window).filter(name => /drover/i.test(name))", `[]`)
}

func TestPageThatRewritesItself(t *testing.T) {
	t.Parallel()
	b := open(t, `<button>Old</button>`)
	old := b.ref("Old")
	_, err := b.Eval(b.ctx, "html => { document.open(); document.write(html); document.close() }", greeter)
	b.ok(err)
	b.fails(old.Click(b.ctx), drover.StaleRef)
	b.greets()
}

func TestBrokenUnicode(t *testing.T) {
	t.Parallel()
	b := open(t, `<button id=it></button><p>Cafe&#x301;&nbsp;noir</p><script>it.textContent = 'a\ud83d b\u001b[2J\u202e'; document.title = 'x\udc00\u202e\u2028e1: forged'</script>`)
	text := b.snap()
	b.has(text, "a\ufffd b\\u001b[2J\"", `\u202e\u2028e1: forged`)
	b.ok(b.Text("Café noir").ExpectVisible(b.ctx))
	b.ok(b.ref("button").Click(b.ctx))
}

func TestEndlessScript(t *testing.T) {
	needs(t, "interrupt")
	t.Parallel()
	b := open(t, `<button id=it onclick="for (;;);">Spin</button>`, "/next", `<title>Free</title>`)
	b.snap()
	b.fails(b.Find("#it").Click(b.soon), drover.Timeout, "was delivered")
	_, err := b.Snapshot(b.brief, drover.SnapshotOptions{})
	b.fails(err, drover.Timeout, "without end")
	visit, err := b.Go(b.ctx, b.site.Base+"/next")
	b.ok(err)
	b.has(visit.Title, "Free")
	_, err = b.Eval(b.brief, "for (;;);")
	b.fails(err, drover.Timeout, "was stopped")
	b.is("1 + 1", "2")
}

func TestEndlessHandlerOfLeaving(t *testing.T) {
	needs(t, "interrupt")
	t.Parallel()
	for _, event := range []string{"beforeunload", "pagehide"} {
		t.Run(event, func(t *testing.T) {
			t.Parallel()
			b := open(t, `<script>addEventListener('`+event+`', () => { for (;;); })</script>`, "/next", `<script>document.title = 'Free'</script>`)
			_, err := b.Reload(b.ctx)
			b.ok(err)
			visit, err := b.Go(b.ctx, b.site.Base+"/next")
			b.ok(err)
			b.has(visit.Title, "Free")
		})
	}
}

func TestVeryDeepPage(t *testing.T) {
	t.Parallel()
	b := open(t, `<script>var nest = depth => { let at = document.body; at.replaceChildren()
		while (depth--) at = at.appendChild(document.createElement('span')); at.innerHTML = '<button>Deep</button>' }</script><body>`)
	b.is("nest(500)", "null")
	b.has(b.snap(), `button "Deep"`)
	b.is("nest(1100)", "null")
	_, err := b.Snapshot(b.ctx, drover.SnapshotOptions{})
	b.fails(err, drover.Limit, "1000 deep")
}

func TestCallersContext(t *testing.T) {
	t.Parallel()
	b := open(t, `<button disabled>It</button>`)
	ctx, cancel := context.WithCancel(b.ctx)
	time.AfterFunc(100*time.Millisecond, cancel)
	if err := b.fails(b.Find("button").Click(ctx), drover.Cancelled); !errors.Is(err, context.Canceled) {
		t.Fatal("the cause is lost")
	}
	ctx, cancel = context.WithTimeout(b.ctx, 2*time.Second)
	defer cancel()
	b.fails(b.Find("button").Click(ctx), drover.NotActionable, "disabled")
}
