// Package conformance_test checks the library's behaviour on a real browser.
// DROVER_TEST_BROWSER chooses which; see the testbed package.
package conformance_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// bed is a page in a context of its own, with its site.
type bed struct {
	*drover.Page
	t    *testing.T
	site *testbed.Site
	// ctx waits long enough for a busy machine. brief is for what is meant to fail.
	ctx, brief context.Context
	downloads  string
}

// blank gives a test a blank page and an empty site.
func blank(t *testing.T) *bed {
	t.Helper()
	b := &bed{t: t, site: testbed.NewSite(), downloads: t.TempDir()}
	t.Cleanup(b.site.Close)
	b.ctx = drover.WithSettings(t.Context(), drover.Settings{Timeout: 20 * time.Second})
	b.brief = drover.WithSettings(t.Context(), drover.Settings{Timeout: 200 * time.Millisecond})
	c, err := testbed.Browser.NewContext(b.ctx, drover.ContextOptions{DownloadDir: b.downloads})
	b.ok(err)
	t.Cleanup(func() { b.ok(c.Close(context.Background())) })
	b.Page, err = c.NewPage(b.ctx)
	b.ok(err)
	return b
}

// open shows html at /. more is pairs of a path and its content.
func open(t *testing.T, html string, more ...string) *bed {
	t.Helper()
	b := blank(t)
	for i := 0; i < len(more); i += 2 {
		b.site.Add(more[i], more[i+1])
	}
	_, err := b.Go(b.ctx, b.site.Add("/", html))
	b.ok(err)
	return b
}

func (b *bed) ok(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// fails checks an error's code, and that its message or hint holds each of the words.
func (b *bed) fails(err error, code drover.Code, words ...string) *drover.Error {
	b.t.Helper()
	e, ok := errors.AsType[*drover.Error](err)
	if !ok || e.Code != code {
		b.t.Fatalf("got %s %v, want %s", drover.CodeOf(err), err, code)
	}
	b.has(e.Message+"\n"+e.Hint, words...)
	return e
}

func (b *bed) has(text string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			b.t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func (b *bed) lacks(text string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			b.t.Fatalf("%q in:\n%s", part, text)
		}
	}
}

// is checks the value of a script, as JSON, right now.
func (b *bed) is(script, want string) {
	b.t.Helper()
	got, err := b.Eval(b.ctx, script)
	b.ok(err)
	if string(got) != want {
		b.t.Fatalf("%s is %s, want %s", script, got, want)
	}
}

// becomes waits until a script is true.
func (b *bed) becomes(script string) {
	b.t.Helper()
	b.ok(b.WaitFunc(b.ctx, script))
}

// snap returns the default snapshot.
func (b *bed) snap() string {
	b.t.Helper()
	return b.snapWith(drover.SnapshotOptions{})
}

func (b *bed) snapWith(options drover.SnapshotOptions) string {
	b.t.Helper()
	taken, err := b.Snapshot(b.ctx, options)
	b.ok(err)
	return taken.Text
}

// ref locates by the ref of the first snapshot line that holds the text.
func (b *bed) ref(text string) drover.Locator {
	b.t.Helper()
	snapshot := b.snap()
	for line := range strings.Lines(snapshot) {
		if ref := regexp.MustCompile(`^ *(e\d+):`).FindStringSubmatch(line); ref != nil && strings.Contains(line, text) {
			return b.Find(ref[1])
		}
	}
	b.t.Fatalf("no ref for %q in:\n%s", text, snapshot)
	return drover.Locator{}
}

// recording runs calls and returns what they set off.
func (b *bed) recording(calls func(ctx context.Context) error) *drover.Outcome {
	b.t.Helper()
	ctx, outcome := drover.Record(b.ctx)
	b.ok(calls(ctx))
	return outcome
}
