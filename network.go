package drover

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/traffic"
)

// Request is a request that a page, frame or worker made, with as much of its response as has come.
// Each step of a redirect is one.
type Request struct {
	// ID counts the context's requests from 1.
	ID int
	// Tab is empty for a worker that no tab owns.
	Tab string
	// Type is document, xhr, fetch, websocket, eventsource, script, stylesheet, image and so on.
	Type        string
	Method, URL string
	Header      http.Header
	Body        []byte
	// BodyLost is set when the request had a body that was not kept.
	BodyLost bool
	Started  time.Time
	// Duration is 0 while the request is open.
	Duration time.Duration
	// Response has the Status 0 until its headers have come.
	Response Response
	// Failure is why the request did not complete.
	Failure string
	// Mock is the id of the mock that took the request.
	Mock int
	// Blocked is set when a mock or [ContextOptions.Allow] stopped it.
	Blocked bool
	// Messages are the latest of a WebSocket or an event stream, after DroppedMessages earlier ones.
	Messages        []Message
	DroppedMessages int
	// Excerpt is the text around what [RequestFilter.Grep] found.
	Excerpt string
}

// Response is an answer to a request.
type Response struct {
	// URL is where it came from, after any redirects that [Context.Fetch] followed.
	URL        string
	Status     int
	StatusText string
	Protocol   string
	Header     http.Header
	// Body is decompressed. Size is its length before any masking.
	Body []byte
	Size int
	// BodyMissing says why there is no Body.
	BodyMissing string
	// Wait is how long the headers took.
	Wait time.Duration
}

// Message is one of a WebSocket or an event stream.
type Message struct {
	Time         time.Time
	Sent, Binary bool
	// Event is the name that an event stream gave it.
	Event string
	// Data is the first 64 KB of Size bytes, and Cut is set when that is not all.
	Data []byte
	Size int
	Cut  bool
}

func httpHeader(lines []driver.Header) http.Header {
	header := make(http.Header, len(lines))
	for _, line := range lines {
		if !strings.HasPrefix(line.Name, ":") {
			header.Add(line.Name, line.Value)
		}
	}
	return header
}

func newRequest(e *traffic.Exchange) Request {
	r := Request{
		ID: e.ID, Tab: e.Tab, Type: e.Request.Type, Method: e.Request.Method, URL: e.Request.URL, Header: httpHeader(e.Request.Headers),
		Body: e.Request.Body, BodyLost: e.Request.HasBody && e.Request.Body == nil, Started: e.Started,
		Failure: e.Outcome(), Mock: e.Decision.Mock, Blocked: e.Decision.Blocked, DroppedMessages: e.Dropped,
		Response: Response{
			URL: e.Response.URL, Status: e.Response.Status, StatusText: e.Response.StatusText, Protocol: e.Response.Protocol,
			Header: httpHeader(e.Response.Headers), Body: e.Body, Size: max(e.Size, len(e.Body)),
		},
	}
	if !e.Answered.IsZero() {
		r.Response.Wait = e.Answered.Sub(e.Started)
	}
	missing := "it has not all arrived, or the page has not read it"
	if !e.Ended.IsZero() {
		r.Duration, missing = max(e.Ended.Sub(e.Started), 1), "the browser no longer has it"
	}
	if !e.HasBody {
		r.Response.BodyMissing = cmp.Or(e.NoBody, missing)
	}
	for _, m := range e.Messages {
		r.Messages = append(r.Messages, Message{Time: m.Time, Sent: m.Sent, Binary: m.Binary, Event: m.Event, Data: m.Data, Size: m.Size, Cut: m.Size > len(m.Data)})
	}
	return r
}

func maskedHeader(header http.Header, known *secret.Watch) http.Header {
	header = header.Clone()
	for name, values := range header {
		for i, value := range values {
			values[i] = known.Header(name, value)
		}
	}
	return header
}

func maskedBody(contentType string, body []byte, known *secret.Watch) []byte {
	if len(body) == 0 {
		return body
	}
	return []byte(known.Body(contentType, string(body)))
}

func (r Request) masked(known *secret.Watch) Request {
	r.URL, r.Header, r.Body = known.URL(r.URL), maskedHeader(r.Header, known), maskedBody(r.Header.Get("Content-Type"), r.Body, known)
	r.Response, r.Messages = r.Response.masked(known), slices.Clone(r.Messages)
	for i, m := range r.Messages {
		r.Messages[i].Data = maskedBody("", m.Data, known)
	}
	return r
}

func (r Response) masked(known *secret.Watch) Response {
	r.URL, r.Header, r.Body = known.URL(r.URL), maskedHeader(r.Header, known), maskedBody(r.Header.Get("Content-Type"), r.Body, known)
	return r
}

// shown returns what turns an exchange into a request as the options would have it seen.
func (c *Context) shown(options []ReadOption) func(*traffic.Exchange) Request {
	if reveals(options) {
		return newRequest
	}
	return func(e *traffic.Exchange) Request { return newRequest(e).masked(c.masker()) }
}

// RequestFilter chooses requests. The zero value takes all but static assets.
type RequestFilter struct {
	// Match is looked for in the address.
	Match *regexp.Regexp
	// Types are such as "xhr" and "image". Assets includes scripts, styles, images, fonts and media when there are none.
	Types  []string
	Assets bool
	Status int
	Tab    string
	// After leaves out the requests up to this id.
	After int
	// Grep is looked for in responses and messages, without regard to case or to JSON's escapes.
	Grep string
	// Limit keeps only the newest.
	Limit int
	// Bodies asks for bodies and messages too.
	Bodies bool
}

func (f *RequestFilter) takes(e *traffic.Exchange) bool {
	return (slices.Contains(f.Types, e.Request.Type) || (len(f.Types) == 0 && (f.Assets || !e.IsAsset()))) &&
		(f.Match == nil || f.Match.MatchString(e.Request.URL)) && (f.Status == 0 || f.Status == e.Response.Status) && (f.Tab == "" || f.Tab == e.Tab)
}

// RequestList is the requests that a filter chose, the oldest first.
type RequestList struct {
	Requests []Request
	// Total counts them before the filter's limit.
	Total int
	// Dropped counts the requests that the record no longer holds, and Unsearched those whose body Grep could not see.
	Dropped, Unsearched int
	// LastID is the id of the context's newest request.
	LastID int
}

// recording returns an error if the context has no record to read. Otherwise it waits for the events that are on their way.
func (c *Context) recording(ctx context.Context, name string) error {
	if _, ok := c.driver.(driver.BodyReader); !ok {
		return explain(name, unsupported("report its requests"))
	}
	c.flushLogs(ctx, framePatience)
	c.readCalls()
	return nil
}

// Requests lists what the context's tabs, frames and workers have asked for. Credentials are masked unless revealed.
func (c *Context) Requests(ctx context.Context, filter RequestFilter, options ...ReadOption) (list RequestList, err error) {
	if err := c.recording(ctx, "net list"); err != nil {
		return list, err
	}
	c.mu.Update(func() { list.Dropped, list.LastID = c.network.record.Dropped(), c.network.record.LastID() })
	chosen := slices.DeleteFunc(c.exchanges(filter.After), func(e traffic.Exchange) bool { return e.ID > list.LastID || !filter.takes(&e) })
	show, excerpts := c.shown(options), map[int]string{}
	if filter.Grep != "" {
		c.readBodies(ctx, chosen, func(e *traffic.Exchange) {
			if e.Holds(filter.Grep) {
				excerpts[e.ID] = show(e).excerpt(filter.Grep)
			} else if e.Dropped > 0 || (!e.HasBody && e.Request.Type != "eventsource") {
				list.Unsearched++
			}
		})
		chosen = slices.DeleteFunc(chosen, func(e traffic.Exchange) bool { _, found := excerpts[e.ID]; return !found })
	}
	if list.Total = len(chosen); filter.Limit > 0 {
		chosen = chosen[max(0, len(chosen)-filter.Limit):]
	}
	add := func(e *traffic.Exchange) {
		r := show(e)
		r.Excerpt = excerpts[e.ID]
		list.Requests = append(list.Requests, r)
	}
	if filter.Bodies {
		c.readBodies(ctx, chosen, add)
	} else {
		for _, e := range chosen {
			e.Size, e.Body, e.HasBody, e.Request.Body, e.Request.HasBody, e.Messages = max(e.Size, len(e.Body)), nil, true, nil, false, nil
			add(&e)
		}
	}
	return list, explain("net list", ctx.Err())
}

func (r Request) excerpt(text string) string {
	found := traffic.Excerpt(r.Response.Body, text)
	for i := 0; found == "" && i < len(r.Messages); i++ {
		found = traffic.Excerpt(r.Messages[i].Data, text)
	}
	return found
}

// Request returns one request with its bodies and messages. Credentials are masked unless revealed.
func (c *Context) Request(ctx context.Context, id int, options ...ReadOption) (found Request, err error) {
	if err := c.recording(ctx, "net show"); err != nil {
		return found, err
	}
	held := c.exchanges(id - 1)
	if len(held) == 0 || held[0].ID != id {
		if id >= 1 && id <= notify.Read(&c.mu, c.network.record.LastID) {
			return found, Errorf(NoMatch, "request %d was dropped to make room for newer ones", id).WithHint("have the page make it again")
		}
		return found, Errorf(NoMatch, "the session has made no request %d", id).WithHint("`net list` gives the ids")
	}
	show := c.shown(options)
	c.readBodies(ctx, held[:1], func(e *traffic.Exchange) { found = show(e) })
	return found, explain("net show", ctx.Err())
}

// Messages is [Context.Request] for a WebSocket or an event stream, and fails for any other request.
func (c *Context) Messages(ctx context.Context, id int, options ...ReadOption) (Request, error) {
	if _, ok := c.driver.(driver.StreamReporter); !ok {
		return Request{}, explain("net frames", unsupported("report the messages of sockets and streams"))
	}
	r, err := c.Request(ctx, id, options...)
	if err == nil && r.Type != "websocket" && r.Type != "eventsource" {
		err = Errorf(InvalidArgument, "request %d is of the type %s, not a WebSocket or an EventSource", id, r.Type).WithHint("`net show %d` has its body", id)
	}
	return r, err
}

// Calls loads an address in a new tab, listens for the time of tail more, closes the tab, and returns the requests that it made
// and the filter chooses, with their bodies. Without types those are the calls of its scripts.
func (c *Context) Calls(ctx context.Context, address string, tail time.Duration, filter RequestFilter, options ...ReadOption) (RequestList, error) {
	if err := c.recording(ctx, "net calls"); err != nil {
		return RequestList{}, err
	}
	page, err := c.NewPage(context.WithoutCancel(ctx))
	if err != nil {
		return RequestList{}, err
	}
	defer page.Close(context.WithoutCancel(ctx)) //nolint:errcheck // a tab that cannot be closed has gone
	if _, err := page.Go(ctx, address); err != nil {
		return RequestList{}, err
	}
	if err := sleep(ctx, tail); err != nil {
		return RequestList{}, explain("net calls", err)
	}
	if filter.Tab, filter.Bodies = page.id, true; filter.Types == nil && !filter.Assets {
		filter.Types = []string{"xhr", "fetch", "websocket", "eventsource"}
	}
	return c.Requests(ctx, filter, options...)
}
