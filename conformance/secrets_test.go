package conformance_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

// Every secret that is planted begins with this, and nothing else does.
const planted = "PLANTED"

const leakyPage = `<meta name="csrf-token" content="PLANTED-meta"><form method=post action=/done>
<input type=hidden name=_csrf value=PLANTED-hidden><input type=password name=p><button>Sign in</button></form><script src=/leaky.js></script>`

// The script builds its secrets, so that they are not in its own source.
const leakyScript = `const s = what => 'PLAN' + 'TED-' + what
async function leak() {
	const login = await (await fetch('/login?api_key=' + s('query') + '&next=' + encodeURIComponent('/x?token=' + s('nested')), {
		method: 'POST', headers: {Authorization: 'Bearer ' + s('bearer-1'), 'X-Api-Key': s('header'), 'Content-Type': 'application/json'},
		body: JSON.stringify({user: 'ada', password: s('json'), deep: [{clientSecret: s('deep')}]}),
	})).json()
	const form = new FormData; form.set('user', 'ada'); form.set('password', s('multipart'))
	await fetch('/done', {method: 'POST', body: form})
	await fetch('/done', {method: 'POST', body: new URLSearchParams({user: 'ada', 'user[password]': s('form')})})
	await fetch('/slow?to=' + encodeURIComponent('/done?access_token=' + s('redirect')))
	const socket = new WebSocket('/socket?token=' + s('socket'))
	await new Promise(done => { socket.onopen = () => socket.send(JSON.stringify({type: 'auth', token: s('message')})); socket.onmessage = done })
	console.log('signed in with', login.access_token, document.cookie)
	console.log({user: 'ada', password: 'two ' + s('words')}, JSON.stringify({apiKey: s('logged')}))
	console.error('GET https://ada:' + s('userinfo') + '@localhost/?secret=' + s('error') + ' failed')
	await new Promise(done => setTimeout(() => { setTimeout(done); throw new Error('refused ' + login.access_token) }))
}`

func TestPlantedSecretsAreInNoOutput(t *testing.T) {
	testbed.Needs(t, "network", "logs", "cookies")
	b := open(t, leakyPage, "/leaky.js", leakyScript, "/done", "done")
	b.serveEcho()
	b.site.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Add("Set-Cookie", "sid=PLANTED-cookie-1")
		w.Header().Add("Set-Cookie", "id=PLANTED-opaque-cookie; HttpOnly")
		_, _ = fmt.Fprint(w, `{"access_token": "PLANTED-response-1", "user": "ada"}`)
	})
	ctx, outcome := drover.Record(b.ctx)
	_, err := b.Eval(ctx, `leak()`)
	b.ok(err)
	b.ok(b.Find("[type=password]").Fill(ctx, "PLANTED typed"))
	b.ok(b.Find("button").Click(ctx))

	c := b.Context()
	outputs := func(options ...drover.ReadOption) string {
		var out bytes.Buffer
		show := func(value any, err error) {
			t.Helper()
			b.ok(err)
			fmt.Fprintf(&out, "%s\n", value)
		}
		show(c.Logs(b.ctx, drover.LogFilter{}, options...))
		show(c.Requests(b.ctx, drover.RequestFilter{Grep: "ada"}, options...))
		list, err := c.WriteHAR(b.ctx, &out, drover.RequestFilter{Assets: true}, options...)
		b.ok(err)
		for _, r := range list.Requests {
			if show(c.Request(b.ctx, r.ID, options...)); r.Type != "websocket" {
				show(c.Curl(b.ctx, r.ID, options...))
			}
		}
		show(c.Replay(b.ctx, b.request("/login").ID, drover.FetchRequest{}, options...))
		show(c.Fetch(b.ctx, drover.FetchRequest{URL: b.site.Base + "/echo?token=PLANTED-fetch-1", Header: http.Header{"X-Api-Key": {"PLANTED-fetch-2"}}}, options...))
		return out.String()
	}
	masked := outputs() + fmt.Sprint(outcome.Errors, c.ExpectNoErrors(b.ctx, 0))
	for _, rest := range strings.Split(masked, planted)[1:] {
		t.Errorf("leaked %s%.30s", planted, rest)
	}
	b.has(masked, `"user":"ada","password":"[secret]"`, "Bearer [secret]", "sid=[secret]", "signed in with [secret]", "refused [secret]")

	revealed := outputs(drover.Reveal())
	for what := range strings.FieldsSeq("meta hidden query nested bearer header json deep multipart form redirect words logged userinfo error cookie opaque response fetch") {
		b.has(revealed, planted+"-"+what)
	}
	b.has(revealed, "p=PLANTED+typed")
}

func TestMarkupKeepsItsTokens(t *testing.T) {
	t.Parallel()
	b := open(t, `<script>window.config = {csrfToken: 'PLANTED-script', theme: 'dark', token: window.name}</script>
		<script type=application/json>{"props": {"apiKey": "PLANTED-json"}}</script><!-- password: "PLANTED-comment" -->
		<body hx-headers='{"x-csrf-token": "PLANTED-header"}' data-access-token=PLANTED-data data-auth=true>
		<a href="/reset?user=1&token=PLANTED-link">😀 Write token: "yours"</a>`)
	whole, err := b.Root().ReadHTML(b.ctx, drover.Span{})
	b.ok(err)
	b.lacks(whole.Text, planted)
	b.has(whole.Text, `csrfToken: '[secret]', theme: 'dark', token: window.name`, `data-auth="true"`, `user=1&amp;token=[secret]"`, `token: "yours"`)

	var pieced string
	for span := (drover.Span{Limit: 23}); ; {
		part, err := b.Root().ReadHTML(b.ctx, span)
		b.ok(err)
		if pieced, span.Offset = pieced+part.Text, part.Next; part.Next == 0 {
			break
		}
	}
	if pieced != whole.Text {
		t.Errorf("read in parts, it is %s", pieced)
	}

	masked, err := b.Find("body").Attribute(b.ctx, "hx-headers")
	b.ok(err)
	b.has(masked.Value, `{"x-csrf-token": "[secret]"}`)
	revealed, err := b.Find("body").Attribute(b.ctx, "hx-headers", drover.Reveal())
	b.ok(err)
	b.has(revealed.Value, "PLANTED-header")
}
