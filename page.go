package drover

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"sync/atomic"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/emulate"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/inflight"
	"github.com/drover-browser/drover/internal/keys"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/snapshot"
	"github.com/drover-browser/drover/internal/video"
)

// Page is one tab.
type Page struct {
	context     *Context
	driver      driver.Page
	can         driver.PageCapabilities
	id          string
	main        *frame
	ownsContext bool
	// recorder is that of the last video that showed the tab, or nil.
	recorder atomic.Pointer[video.Recorder]
	// measured is set while a [Perf] runs, which is to see no work of drover's that nobody asked for.
	measured atomic.Bool

	// What follows is guarded by the context's mutex.
	ended  error
	frames map[driver.FrameID]*frame
	// running holds the calls under way, which a dialog or the tab's end interrupts.
	running  []*operation
	dialog   *Dialog
	requests inflight.Tracker
	// popup is set for a tab that a page opened.
	popup bool
	// openedFor is the address that it was opened for, which the browser does not list until its page arrives.
	openedFor string
	// popupAt is the context's clock at the last request for a popup.
	popupAt  int
	popupURL string
	// The mouse and keyboard, as drover has left them. buttons are in the order in which they went down.
	pointer   driver.Point
	pointedAt element
	buttons   []string
	keyboard  keys.Keyboard
	// halfDragged is where a drag began that a dialog has cut short, with the button still down.
	halfDragged *spot
	seen        snapshot.History
}

// frame is what the events have told of one frame.
type frame struct {
	id      driver.FrameID
	url     string
	status  int
	failure string
	parsed  bool
	loaded  bool
	// heading is where the frame is going; it is nil when no navigation is under way.
	heading *heading
	// The context's clock when the last navigation began, gave a document, changed the address,
	// and stayed within the document.
	navigatingAt, committedAt, movedAt, steppedAt int
	// targetedAt is when a link or a form last sent the frame somewhere.
	targetedAt int
	doc        *document
	// owner is the iframe element that holds the frame, once drover has entered it.
	owner element
	// refused is the last navigation that failed and left the document in place.
	refused refusedVisit
}

type refusedVisit struct {
	at           int
	url, failure string
}

type heading struct {
	url string
	// tentative is when the page asked, until the browser has taken the navigation up.
	tentative time.Time
}

func newPage(c *Context, opened driver.PageOpened) *Page {
	p := &Page{context: c, driver: opened.Page, can: opened.Page.Capabilities(), id: c.tabID(opened.Page.ID()), frames: map[driver.FrameID]*frame{}}
	p.main = p.frame(opened.Page.MainFrame())
	p.main.url, p.main.parsed, p.main.loaded = opened.URL, true, true
	return p
}

// tabID shortens the driver's id. Short ids cost fewer tokens, and a hash makes any prefix of one as telling as the next.
func (c *Context) tabID(target string) string {
	sum, digits := sha256.Sum256([]byte(target)), 5
	if c.browser.info.Attached {
		digits = 7 // a person may have hundreds of tabs
	}
	return "t" + hex.EncodeToString(sum[:])[:digits]
}

// frame returns the record of a frame, making it if need be. The caller holds the mutex.
func (p *Page) frame(id driver.FrameID) *frame {
	if p.frames[id] == nil {
		p.frames[id] = &frame{id: id}
	}
	return p.frames[id]
}

// ID returns a short id for the tab.
func (p *Page) ID() string { return p.id }

// Context returns the context that the tab belongs to.
func (p *Page) Context() *Context { return p.context }

// URL returns the address of the page.
func (p *Page) URL() string {
	return notify.Read(&p.context.mu, func() string { return p.main.url })
}

// Err returns nil while the tab is open. After that it says why it is not:
// [BrowserLost] for a crash, [StateInvalid] when it was closed.
func (p *Page) Err() error {
	return fault.Explain("tab "+p.id, notify.Read(&p.context.mu, func() error { return p.ended }))
}

// Title returns the page's title.
func (p *Page) Title(ctx context.Context) (title string, err error) {
	err = p.do(ctx, "title", func(op *operation) (err error) {
		title, err = op.title()
		return err
	})
	return title, err
}

func (op *operation) title() (title string, err error) {
	err = op.retry(func() (err error) {
		title, err = op.page.driver.Run(op.ctx, op.page.main.id, "document.title")
		return err
	})
	return op.page.context.secrets.Mask(title), err
}

// SetViewport resizes the page.
func (p *Page) SetViewport(ctx context.Context, size Viewport) error {
	return p.do(ctx, "set the viewport", func(op *operation) error {
		if err := emulate.CheckViewport(size); err != nil {
			return err
		}
		return p.driver.SetViewport(op.ctx, driver.Size(size))
	})
}

// Close closes the tab without asking the page.
func (p *Page) Close(ctx context.Context) error {
	if p.ownsContext {
		return p.context.Close(ctx)
	}
	if p.Err() != nil {
		return nil
	}
	p.context.network.SaveBodies()
	return bounded(ctx, "close tab "+p.id, func(ctx context.Context) error {
		if err := p.driver.Close(ctx); err != nil {
			return err
		}
		// The back end's event, which takes the tab off the list, may come a moment after its answer.
		return p.context.mu.Until(ctx, func() bool { return p.ended != nil })
	})
}

// end fails all that is running in the tab. The caller holds the mutex.
func (p *Page) end(cause error) {
	c := p.context
	p.ended, p.dialog = cause, nil
	p.seen.Forget()
	c.pages = slices.DeleteFunc(c.pages, func(other *Page) bool { return other == p })
	c.lease.ReleaseTab(p.driver.ID())
	for _, f := range p.frames {
		f.retireDocument()
	}
	for _, op := range p.running {
		op.interrupt(cause)
	}
}
