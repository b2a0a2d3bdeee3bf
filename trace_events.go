package drover

import (
	"context"
	"slices"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/textfit"
	"github.com/drover-browser/drover/internal/trace"
	"github.com/drover-browser/drover/internal/traffic"
	"github.com/drover-browser/drover/internal/wire"
)

const (
	// A trace keeps this many characters of a message, a value or an address, and bodies up to this size.
	maxTracedText = 4000
	maxTracedBody = 1 << 20
	// What a page does waits this long to be written. By then the response that a logged token came in has been seen.
	traceDelay = 100 * time.Millisecond
	// maxTraceBacklog bounds the bytes that wait.
	maxTraceBacklog = 16 << 20
)

// traceBacklog is what has yet to be written. The context's mutex guards it.
type traceBacklog struct {
	events []trace.Event
	bytes  int
	// Requests after lastRequest are new, and those in open had not ended when last seen.
	lastRequest int
	open        []int
	// due is nil while nothing waits.
	due *time.Timer
}

func (t *tracer) onEvent(p *Page, event driver.Event) {
	switch e := event.(type) {
	case driver.ConsoleMessage:
		t.hold(p, trace.Event{Type: trace.Console, Level: e.Level, Text: e.Text, URL: e.URL, Line: e.Line})
	case driver.ExceptionThrown:
		t.hold(p, trace.Event{Type: trace.Exception, Text: e.Text, URL: e.URL, Line: e.Line})
	case driver.DialogOpened:
		t.hold(p, trace.Event{Type: trace.Dialog, Name: e.Type, Text: e.Message})
	case driver.DocumentCommitted:
		if p != nil && e.Frame == p.main.id {
			t.hold(p, trace.Event{Type: trace.Navigation, URL: e.URL})
		}
	case driver.RequestEnded:
		t.flushSoon()
	}
}

func (t *tracer) hold(p *Page, e trace.Event) {
	const overhead = 200
	b := &t.backlog
	if e.Time = t.writer.Offset(time.Now()); p != nil {
		e.Tab = p.id
	}
	if size := overhead + len(e.Text) + len(e.URL); b.bytes+size > maxTraceBacklog {
		t.writer.Drop(1)
	} else {
		b.events, b.bytes = append(b.events, e), b.bytes+size
	}
	t.flushSoon()
}

func (t *tracer) flushSoon() {
	if t.backlog.due == nil {
		t.backlog.due = time.AfterFunc(traceDelay, func() { t.flush(t.life, false) })
	}
}

// flush writes the backlog. Requests that are still open wait for a later one, unless this is the last.
func (t *tracer) flush(ctx context.Context, last bool) {
	t.flushing.Lock()
	defer t.flushing.Unlock()
	c := t.context
	var events []trace.Event
	requests := notify.Read(&c.mu, func() []traffic.Exchange {
		b := &t.backlog
		if b.due != nil {
			b.due.Stop()
		}
		events, b.events, b.bytes, b.due = b.events, nil, 0, nil
		return t.takeRequests(last)
	})
	write := func(e *traffic.Exchange) { t.addRequest(e, c.masker()) }
	var withBodies []traffic.Exchange
	for _, e := range requests {
		if e.IsAsset() || e.Size > maxTracedBody {
			e.Body, e.HasBody, e.NoBody = nil, false, "a trace keeps no bodies of assets, and none over 1 MB"
			write(&e)
		} else {
			withBodies = append(withBodies, e)
		}
	}
	c.readBodies(ctx, withBodies, write)
	known := c.masker()
	for _, e := range events {
		t.add(e, known)
	}
}

// takeRequests returns those that are ready to be written. The caller holds the mutex.
func (t *tracer) takeRequests(all bool) (ready []traffic.Exchange) {
	b, record := &t.backlog, &t.context.network.record
	for ; b.lastRequest < record.LastID(); b.lastRequest++ {
		b.open = append(b.open, b.lastRequest+1)
	}
	b.open = slices.DeleteFunc(b.open, func(id int) bool {
		switch e := record.Get(id); {
		case e == nil:
			t.writer.Drop(1)
		case all || !e.Ended.IsZero():
			ready = append(ready, e.Copy())
		default:
			return false
		}
		return true
	})
	return ready
}

func (t *tracer) addRequest(e *traffic.Exchange, known *secret.Watch) {
	if len(e.Request.Body) > maxTracedBody {
		e.Request.Body = nil
	}
	entry, err := wire.Marshal(harEntry(newRequest(e).masked(known)))
	if err != nil {
		t.writer.Drop(1)
		return
	}
	t.writer.Add(trace.Event{Type: trace.Request, Time: t.writer.Offset(e.Started), Tab: e.Tab, Entry: entry})
}

// add masks and writes anything but a request.
func (t *tracer) add(e trace.Event, known *secret.Watch) int {
	for _, text := range []*string{&e.Name, &e.Text, e.Value} {
		if text != nil {
			*text = textfit.Cut(known.Text(*text), maxTracedText)
		}
	}
	e.URL = textfit.Cut(known.URL(e.URL), maxTracedText)
	return t.writer.Add(e)
}
