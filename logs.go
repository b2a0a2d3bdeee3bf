package drover

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/journal"
	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/textfit"
)

// PageError is an error that a page threw.
type PageError struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
}

func (e PageError) String() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s (%s:%d)", e.Message, e.File, e.Line)
}

func pageError(entry journal.Entry) PageError {
	return PageError{Message: textfit.Cut(entry.Text, 300), File: textfit.Cut(entry.URL, 200), Line: entry.Line}
}

// log writes an event to the journal. p is nil for what belongs to no tab. The caller holds the mutex.
func (c *Context) log(p *Page, event driver.Event) {
	add := func(entry journal.Entry) journal.Entry {
		if entry.URL = secret.URL(entry.URL); p != nil {
			entry.Tab = p.id
		}
		return c.journal.Add(entry)
	}
	switch e := event.(type) {
	case driver.ConsoleMessage:
		entry := journal.Entry{Kind: journal.Console, Level: e.Level, Text: e.Text, URL: e.URL, Line: e.Line}
		if e.Level == "error" {
			entry.Kind = journal.Error
		}
		add(entry)
	case driver.ExceptionThrown:
		entry := add(journal.Entry{Kind: journal.Error, Level: "error", Text: e.Text, URL: e.URL, Line: e.Line})
		c.news.Errors = keepFew(c.news.Errors, pageError(entry))
	case driver.RequestStarted:
		if strings.HasPrefix(e.URL, "http") {
			add(journal.Entry{Kind: journal.Request, Method: e.Method, URL: e.URL})
		}
	case driver.ResponseStarted:
		if r := c.requests[e.ID]; r != nil {
			add(journal.Entry{Kind: journal.Response, Method: r.method, URL: e.URL, Status: e.Status})
			if e.Status >= 400 && !r.endless {
				c.failures++
			}
		}
	case driver.RequestEnded:
		if r := c.requests[e.ID]; r != nil && e.Failure != "" && !e.Cancelled {
			add(journal.Entry{Kind: journal.Response, Method: r.method, URL: r.url, Text: e.Failure})
			c.failures++
		}
	}
}

// flushLogs reports whether logs are captured at all, and whether all so far have arrived.
func (c *Context) flushLogs(ctx context.Context, patience time.Duration) (capturing, settled bool) {
	flusher, ok := c.driver.(driver.LogFlusher)
	if !ok {
		return false, false
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return true, flusher.FlushLogs(ctx) == nil
}

// ExpectNoErrors fails with [ExpectMismatch] if any tab, frame or worker of the context has thrown
// an error or called console.error after the log cursor since, which is 0 for the context's start.
// It fails with [StateInvalid] when it cannot know.
func (c *Context) ExpectNoErrors(ctx context.Context, since int) error {
	capturing, settled := c.flushLogs(ctx, settingsOf(ctx).Timeout)
	c.mu.Lock()
	defer c.mu.Unlock()
	held, lost := c.journal.Errors(since)
	unknown := func(why, hint string) error {
		return Errorf(StateInvalid, "expect no-errors: %s, so their absence cannot be confirmed", why).WithHint("%s", hint)
	}
	switch {
	case len(held) > 0:
		var first []PageError
		var quoted []string
		for _, entry := range held[:min(3, len(held))] {
			first = append(first, pageError(entry))
			quoted = append(quoted, textfit.Line(pageError(entry).String()))
		}
		c.news.Errors = nil
		return Errorf(ExpectMismatch, "expect no-errors: found %d: %s", len(held), strings.Join(quoted, "; ")).
			With("count", len(held)).With("errors", first).WithHint("to look only at what comes next, pass --since %d", c.journal.Cursor())
	case c.ended != nil:
		return explain("expect no-errors", c.ended)
	case !capturing:
		return unknown("this browser does not report errors", "use a browser of the Chromium family")
	case since > c.journal.Cursor():
		return unknown(fmt.Sprintf("the log has only reached %d, not %d", c.journal.Cursor(), since), "use a cursor from this session")
	case lost:
		return unknown("errors were dropped from the log", fmt.Sprintf("to look only at what comes next, pass --since %d", c.journal.Cursor()))
	case !settled:
		return unknown("a tab did not answer, and may hold errors", "answer its dialog or wait until it is idle, then check again")
	}
	return nil
}
