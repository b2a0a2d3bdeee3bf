package bidi

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/notify"
)

// frame is a browsing context. Its state is guarded by the browser's mutex.
type frame struct {
	id       driver.FrameID
	page     *page
	parent   *frame
	children map[*frame]bool
	url      string
	// loading is the navigation under way, and last the one before.
	loading, last *navigation
	// moves counts the frame's documents, and the navigations within them.
	moves int
	hands hands
}

type navigation struct {
	id, url string
	// former is the id that its request may carry: leaving a page that is still loading, Firefox announces a navigation twice.
	former string
	// What is known of its response.
	status  int
	failure string
	// A navigation that ends gives a document, a download or nothing.
	committed, download bool
}

func (p *page) addFrame(id driver.FrameID, parent *frame) *frame {
	f := &frame{id: id, page: p, parent: parent, children: map[*frame]bool{}, last: &navigation{}}
	if p.frames[id] = f; parent != nil {
		parent.children[f] = true
	}
	return f
}

func (f *frame) remove() {
	for child := range f.children {
		child.remove()
	}
	delete(f.page.frames, f.id)
	if f.parent != nil {
		delete(f.parent.children, f)
		f.page.emit(driver.FrameDetached{Frame: f.id})
	}
}

func (f *frame) onNavigationEvent(name string, e contextEvent) {
	p := f.page
	switch name {
	case "navigationStarted":
		// One that is handed to another program never ends.
		if scheme, _, _ := strings.Cut(e.URL, ":"); !slices.Contains([]string{"", "http", "https", "file", "about", "data", "blob", "view-source"}, scheme) {
			return
		}
		started := &navigation{id: e.Navigation, url: e.URL}
		if was := f.loading; was != nil && was.url == e.URL {
			started.former, started.status = was.id, was.status
		}
		f.loading = started
		p.emit(driver.NavigationStarted{Frame: f.id, URL: e.URL})
	case "navigationCommitted":
		f.commit(e)
	case "navigationFailed", "navigationAborted":
		f.abort(e.Navigation)
	case "fragmentNavigated", "historyUpdated":
		f.url = e.URL
		f.moves++
		p.emit(driver.URLChanged{Frame: f.id, URL: e.URL})
	case "domContentLoaded":
		p.emit(driver.DocumentParsed{Frame: f.id})
		if f.last.committed && f.last.failure != "" { // the browser's error page has no load event
			p.emit(driver.DocumentLoaded{Frame: f.id})
		}
	case "load":
		p.emit(driver.DocumentLoaded{Frame: f.id})
	}
}

// navigating returns the navigation under way if it has this id.
func (f *frame) navigating(id string) *navigation {
	if f.loading != nil && f.loading.id == id {
		return f.loading
	}
	return nil
}

func (f *frame) abort(id string) {
	if n := f.navigating(id); n != nil {
		f.loading, f.last = nil, n
		aborted := driver.NavigationAborted{Frame: f.id}
		if n.failure == refusedByRule {
			aborted.Failure = n.failure
		}
		f.page.emit(aborted)
	}
}

func (f *frame) commit(e contextEvent) {
	if strings.HasPrefix(e.URL, "about:tabcrashed") {
		f.page.crash()
		return
	}
	if f.parent == nil {
		f.page.context.front = f.page // each document raises its window
	}
	n := cmp.Or(f.loading, &navigation{id: e.Navigation})
	committed := driver.DocumentCommitted{Frame: f.id, URL: e.URL, Status: n.status}
	if address, problem := errorPage(e.URL); problem == "" {
		n.failure = ""
	} else if committed.URL = cmp.Or(n.url, address); n.status < 400 {
		n.failure = cmp.Or(n.failure, problem)
		committed.Failure = n.failure
	}
	n.committed = true
	f.url, f.loading, f.last = committed.URL, nil, n
	f.moves++
	f.page.emit(committed)
}

// errorPage reads the address of a page that Firefox shows in place of one that it could not load.
func errorPage(shown string) (address, problem string) {
	name, query, _ := strings.Cut(shown, "?")
	if !slices.Contains([]string{"about:neterror", "about:certerror", "about:blocked", "about:httpsonlyerror", "about:framecrashed"}, name) {
		return "", ""
	}
	fields, _ := url.ParseQuery(query) // what it could read will do
	return fields.Get("u"), cmp.Or(fields.Get("e"), "the browser could not load it")
}

func (p *page) Navigate(ctx context.Context, address string) error {
	f := p.main
	before := notify.Read(&p.mu, func() frame { return *f })
	// Without a state to wait for, the answer comes when the document is committed.
	err := p.command(ctx, "browsingContext.navigate", params{"context": f.id, "url": address}, nil)
	refused, isRefused := errors.AsType[*protocolError](err)
	if err != nil && !isRefused {
		if ctx.Err() != nil {
			p.send("script.evaluate", p.inSandbox(f.id, "window.stop()"))
		}
		return err
	}
	if isRefused && (refused.code != "unknown error" || notify.Read(&p.mu, func() bool { return f.loading == before.loading && f.last == before.last })) {
		return &driver.NavigationError{Reason: refused.message}
	}
	var ended navigation
	var moved bool
	if err := p.mu.Until(ctx, func() bool {
		ended, moved = *f.last, f.moves != before.moves
		return p.closed || moved || (f.loading == nil && f.last != before.last)
	}); err != nil || moved {
		return err
	}
	return &driver.NavigationError{Reason: cmp.Or(ended.failure, "NS_BINDING_ABORTED"), Download: ended.download}
}

func (p *page) Traverse(ctx context.Context, delta int) error {
	if delta == 0 {
		// How it ends is told by the events.
		err := p.command(ctx, "browsingContext.reload", params{"context": p.main.id}, nil)
		if refusedWith(err, "unknown error") {
			return nil
		}
		return err
	}
	err := p.command(ctx, "browsingContext.traverseHistory", params{"context": p.main.id, "delta": delta}, nil)
	if refusedWith(err, "no such history entry") {
		return driver.ErrNoHistory
	}
	return err
}
