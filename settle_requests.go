package drover

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
)

// request is one that has not ended.
type request struct {
	page        *Page
	frame       driver.FrameID
	method, url string
	startedAt   int
	// endless is set for what is not worth waiting for: streams, media and beacons.
	endless bool
	// onDemand is set, until its first data, for a body that ends only if the page reads it.
	// unreadSince is when that data came, until more does.
	onDemand    bool
	unreadSince time.Time
}

// A page that wants a body starts on it within this time.
const readPatience = 100 * time.Millisecond

func (r *request) isAwaited() bool {
	return !r.endless && (r.unreadSince.IsZero() || time.Since(r.unreadSince) < readPatience)
}

func (c *Context) trackRequest(p *Page, event driver.Event) {
	switch e := event.(type) {
	case driver.RequestAnnounced:
		if p != nil {
			p.announced, p.announcedAt = p.announced+1, c.clock
		}
	case driver.RequestStarted:
		if p != nil {
			p.announced = max(0, p.announced-1)
		}
		if p == nil || !strings.HasPrefix(e.URL, "http") {
			return
		}
		r := &request{page: p, frame: e.Frame, method: e.Method, url: e.URL, startedAt: c.clock}
		if redirected := c.requests[e.ID]; redirected != nil {
			r.startedAt = redirected.startedAt
		}
		r.endless = slices.Contains([]string{"eventsource", "websocket", "media", "ping", "prefetch", "cspviolationreport"}, e.Type) ||
			strings.HasSuffix(e.URL, "/favicon.ico")
		if c.requests[e.ID] = r; !r.endless {
			p.requestAt = max(p.requestAt, r.startedAt)
		}
	case driver.ResponseStarted:
		if r := c.requests[e.ID]; r != nil {
			r.endless = r.endless || e.MIMEType == "text/event-stream"
			r.page.quietSince = time.Now()
			if r.onDemand = e.OnDemand; e.OnDemand && httpHeader(e.Headers).Get("Content-Length") == "0" {
				r.unreadSince = time.Now()
			}
		}
	case driver.DataReceived:
		if r := c.requests[e.ID]; r != nil {
			if r.unreadSince = (time.Time{}); r.onDemand {
				r.unreadSince, r.onDemand = time.Now(), false
			}
		}
	case driver.RequestEnded:
		if r := c.requests[e.ID]; r != nil && !r.endless {
			r.page.quietSince = time.Now()
		}
		delete(c.requests, e.ID)
	}
}

// forgetRequests drops those whose document has gone, since their end is not always reported.
func (c *Context) forgetRequests(gone func(*request) bool) {
	maps.DeleteFunc(c.requests, func(_ string, r *request) bool { return gone(r) })
}

// awaited returns the tab's open requests that began after a time on the context's clock.
func (p *Page) awaited(after int) (open []*request) {
	for _, r := range p.context.requests {
		if r.page == p && r.startedAt > after && r.isAwaited() {
			open = append(open, r)
		}
	}
	return open
}
