package webdriver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/drover-browser/drover/internal/driver"
)

// Browser is a source of sessions. The protocol has no contexts, so each context is a session: a browser of its own.
type Browser struct {
	open    func(context.Context) (*Session, error)
	version string
	done    chan struct{}

	mu sync.Mutex
	// spare is the first session, until a context takes it.
	spare    *Session
	contexts []*browserContext
	closed   bool
}

// New returns a browser whose first context takes the session first, and whose others get theirs from open.
func New(first *Session, open func(context.Context) (*Session, error)) *Browser {
	return &Browser{open: open, version: first.Version(), spare: first, done: make(chan struct{})}
}

// Version implements [driver.Browser].
func (b *Browser) Version() string { return b.version }

func (b *Browser) isWebKitGTK() bool { return strings.HasPrefix(b.version, "MiniBrowser/") }

// Done implements [driver.Browser].
func (b *Browser) Done() <-chan struct{} { return b.done }

// NewContext implements [driver.Browser].
func (b *Browser) NewContext(ctx context.Context, options driver.ContextOptions, sink driver.Sink) (driver.Context, error) {
	c := newContext(b, options, sink)
	b.mu.Lock()
	closed := b.closed
	if !closed {
		c.session, b.spare = b.spare, nil
		b.contexts = append(b.contexts, c)
		c.watching.Go(c.watch)
	}
	b.mu.Unlock()
	if closed {
		return nil, driver.ErrLost
	}
	if err := c.withTurn(ctx, func() error { return c.start(ctx) }); err != nil {
		_ = c.Close(ctx) // the first error is the cause
		return nil, err
	}
	return c, nil
}

// Close implements [driver.Browser].
func (b *Browser) Close(ctx context.Context) error {
	b.mu.Lock()
	contexts, spare, closed := slices.Clone(b.contexts), b.spare, b.closed
	b.spare, b.closed = nil, true
	b.mu.Unlock()
	if closed {
		return nil
	}
	defer close(b.done)
	var errs []error
	if spare != nil {
		errs = append(errs, spare.Delete())
	}
	for _, c := range contexts {
		errs = append(errs, c.Close(ctx))
	}
	return errors.Join(errs...)
}

func (b *Browser) forget(c *browserContext) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.contexts = slices.DeleteFunc(b.contexts, func(other *browserContext) bool { return other == c })
}

// endIfOnly ends the browser when the one context that it has was lost, and reports whether it did.
func (b *Browser) endIfOnly() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	only := len(b.contexts) == 1 && !b.closed
	if only {
		b.closed = true
		close(b.done)
	}
	return only
}
