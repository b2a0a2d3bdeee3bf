package conformance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func (b *bed) logs(filter drover.LogFilter) drover.Logs {
	b.t.Helper()
	logs, err := b.Context().Logs(b.ctx, filter)
	b.ok(err)
	return logs
}

func (b *bed) awaitLog(text string) drover.LogEntry {
	b.t.Helper()
	entry, err := b.Context().WaitLog(b.ctx, drover.LogFilter{Contains: text})
	b.ok(err)
	return entry
}

// errorsAre checks that each error was logged, and no more than once.
func (b *bed) errorsAre(want ...string) {
	b.t.Helper()
	for _, text := range want {
		if _, err := b.Context().WaitLog(b.ctx, drover.LogFilter{Contains: text}); err != nil {
			b.t.Fatalf("%v; the log has %v", err, b.logs(drover.LogFilter{}).Entries)
		}
	}
	if got := b.logs(drover.LogFilter{Kinds: []drover.LogKind{drover.LogError}}).Entries; len(got) != len(want) {
		b.t.Fatalf("got %v, want %v", got, want)
	}
	b.fails(b.Context().ExpectNoErrors(b.ctx, 0), drover.ExpectMismatch, fmt.Sprint("found ", len(want)))
}

func TestAnErrorJustBeforeANavigationIsKept(t *testing.T) {
	testbed.Needs(t, "logs")
	b := open(t, `<button onclick="location = '{{other}}/next'; throw new Error('while leaving')">Go</button>
		<script>onpagehide = () => console.error('at the last moment')</script>`, "/next", `<h1>Next</h1>`)
	b.ok(b.Find("button").Click(b.ctx))
	err := b.Context().ExpectNoErrors(b.ctx, 0)
	if drover.CodeOf(err) == drover.StateInvalid { // the other site's process won the race, which must never be a pass
		b.fails(err, drover.StateInvalid, "before it could tell")
		return
	}
	b.fails(err, drover.ExpectMismatch, "while leaving")
	b.goTo(b.site.Base + "/next")
	if got := b.logs(drover.LogFilter{Contains: "while leaving"}).Entries; len(got) != 1 {
		t.Fatalf("got %v", got)
	}
}

func TestErrorsOfFramesAndPopupsCountOnce(t *testing.T) {
	testbed.Needs(t, "logs")
	b := open(t, `<iframe src=/throw?near></iframe><iframe src={{other}}/throw?far></iframe>
		<script>onload = () => window.open('/throw?popup'); Promise.reject(new Error('nobody caught it'))</script>`,
		"/throw", `<script>throw new Error('from ' + location.search.slice(1))</script>`)
	b.errorsAre("from near", "from far", "from popup", "nobody caught it")
}

func TestErrorsOfWorkersCountOnce(t *testing.T) {
	testbed.Needs(t, "worker-logs")
	b := open(t, `<script>new Worker('/w.js?dedicated').onerror = () => setTimeout(() => console.log('the page heard'))
		new SharedWorker('/w.js?shared'); navigator.serviceWorker.register('/w.js?service')</script>`,
		"/w.js", `const who = location.search.slice(1); console.error('said by', who); setTimeout(() => { throw new Error('thrown by ' + who) })`)
	b.awaitLog("the page heard")
	b.errorsAre("said by dedicated", "said by shared", "said by service", "thrown by dedicated", "thrown by shared", "thrown by service")
}

func TestErrorsOfNestedWorkersCountOnce(t *testing.T) {
	testbed.Needs(t, "worker-logs")
	for _, c := range []struct{ name, depth, innermost, want string }{
		{"two deep", "1", `throw new Error('deep')`, "Error: deep"},
		{"three deep", "2", `throw new Error('deep')`, "Error: deep"},
		{"null itself", "1", `throw null`, "null"},
		{"only the echo is left", "1", `setTimeout(() => { close(); throw new Error('closed') })`, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := open(t, `<script>new Worker('/w.js?`+c.depth+`').onerror = () => setTimeout(() => console.log('the page heard'))</script>`,
				"/w.js", `const depth = +location.search.slice(1); if (depth) new Worker('/w.js?' + (depth - 1)); else `+c.innermost)
			b.awaitLog("the page heard")
			b.errorsAre(c.want)
		})
	}
}

func TestAFloodEvictsErrorsLastAndIsAdmitted(t *testing.T) {
	testbed.Needs(t, "logs")
	b := open(t, `<script>console.error('the first')</script>`)
	c := b.Context()
	b.is(`for (let i = 0; i < 600; i++) console.log('line', i); 0`, "0")
	b.fails(c.ExpectNoErrors(b.ctx, 0), drover.ExpectMismatch, "the first")
	logs := b.logs(drover.LogFilter{})
	if len(logs.Entries) != 500 || logs.Entries[0].Text != "the first" || logs.Dropped != logs.Cursor-500 || logs.Missed != logs.Dropped {
		t.Fatalf("%d entries from %v; cursor %d, dropped %d, missed %d", len(logs.Entries), logs.Entries[0], logs.Cursor, logs.Dropped, logs.Missed)
	}
	b.ok(c.ExpectNoErrors(b.ctx, logs.Cursor))

	cleared, err := c.ClearLogs(b.ctx)
	b.ok(err)
	b.ok(c.ExpectNoErrors(b.ctx, 0))
	b.fails(c.ExpectNoErrors(b.ctx, 1), drover.StateInvalid, "errors were dropped")
	if logs := b.logs(drover.LogFilter{}); len(logs.Entries) != 0 || logs.Cursor != cleared {
		t.Fatalf("after clearing: %+v", logs)
	}
}

func TestLogsArePagedAndAwaited(t *testing.T) {
	testbed.Needs(t, "logs")
	b := open(t, `<script>console.warn('one'); console.log('%c%s has %d', 'color: red', 'two', 2, {a: 'b c'}); console.info('three')</script>`)
	filter := drover.LogFilter{Kinds: []drover.LogKind{drover.LogConsole}, Limit: 2, FromOldest: true}
	first := b.logs(filter)
	filter.Since = first.Cursor
	var texts []string
	for _, entry := range append(first.Entries, b.logs(filter).Entries...) {
		texts = append(texts, entry.Level+" "+entry.Text)
	}
	b.has(strings.Join(texts, "|"), "warn one|log two has 2 {", "}|info three")

	b.is(`setTimeout(() => console.log('LATER'), 50), 0`, "0")
	if entry := b.awaitLog("later"); entry.Tab != b.ID() {
		t.Fatalf("got %+v", entry)
	}
	_, err := b.Context().WaitLog(b.brief, drover.LogFilter{Contains: "never"})
	b.fails(err, drover.Timeout, `"never"`)
	_, err = b.Context().Logs(b.ctx, drover.LogFilter{Since: 9999})
	b.fails(err, drover.StateInvalid, "only reached")
}

func TestTheBrowserLetsGoOfWhatWasLogged(t *testing.T) {
	testbed.Needs(t, "worker-logs")
	b := open(t, `<script>const first = new WeakRef({}); console.log(first.deref())</script>`)
	// The browser's own console keeps the latest 1000 messages.
	b.is(`for (let i = 0; i < 1500; i++) console.log({i}); 0`, "0")
	b.becomes(`Array.from({length: 20}, () => new ArrayBuffer(16 << 20)), new Promise(done => setTimeout(() => done(!first.deref())))`)
}

func TestAnErrorThatAnotherSitesPageOutrunsIsNoPass(t *testing.T) {
	needs(t, "last-errors")
	t.Parallel()
	b := open(t, `<button onclick="location = '{{other}}/next'; for (const end = Date.now() + 700; Date.now() < end;); throw new Error('late')">Go</button>`, "/next", `<h1>Next</h1>`)
	b.ok(b.Find("button").Click(b.ctx))
	if code := drover.CodeOf(b.Context().ExpectNoErrors(b.ctx, 0)); code != drover.StateInvalid && code != drover.ExpectMismatch {
		t.Fatalf("got %q", code)
	}
}
