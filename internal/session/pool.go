package session

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/drover-browser/drover"
)

// pool shares one browser among the sessions that ask for the same launch options.
type pool struct {
	mu       sync.Mutex
	browsers map[string]*pooled
	closed   bool
}

type pooled struct {
	key     string
	ready   chan struct{}
	browser *drover.Browser
	err     error
	users   int
}

func isDone(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

func (b *pooled) isDead() bool { return isDone(b.ready) && (b.err != nil || isDone(b.browser.Done())) }

// acquire returns a running browser. The caller releases it.
func (p *pool) acquire(ctx context.Context, options drover.LaunchOptions) (*pooled, error) {
	key := fmt.Sprintf("%#v", options)
	p.mu.Lock()
	if p.closed {
		p.mu.Unlock()
		return nil, errStopped()
	}
	b := p.browsers[key]
	if b == nil || b.isDead() {
		b = &pooled{key: key, ready: make(chan struct{})}
		if p.browsers == nil {
			p.browsers = map[string]*pooled{}
		}
		p.browsers[key] = b
		// Others may be waiting for the same start, so one caller's interrupt does not end it.
		go func() {
			defer close(b.ready)
			b.browser, b.err = drover.Launch(context.WithoutCancel(ctx), options)
		}()
	}
	b.users++
	p.mu.Unlock()

	select {
	case <-b.ready:
		return b, b.err
	case <-ctx.Done():
		p.mu.Lock()
		defer p.mu.Unlock()
		b.users--
		return nil, context.Cause(ctx)
	}
}

// release ends a browser that nobody uses, unless it is the only one, headless and on this machine:
// that one is kept for the next session.
func (p *pool) release(ctx context.Context, b *pooled) error {
	p.mu.Lock()
	b.users--
	keep := b.users > 0 || (p.browsers[b.key] == b && len(p.browsers) == 1 && !b.isDead() && !b.browser.Info().Headed && b.browser.Info().Remote == "")
	if !keep && p.browsers[b.key] == b {
		delete(p.browsers, b.key)
	}
	p.mu.Unlock()
	if keep {
		return nil
	}
	return b.browser.Close(ctx)
}

func (p *pool) close(ctx context.Context) error {
	p.mu.Lock()
	all := p.browsers
	p.browsers, p.closed = nil, true
	p.mu.Unlock()
	var errs []error
	for _, b := range all {
		if <-b.ready; b.err == nil {
			errs = append(errs, b.browser.Close(ctx))
		}
	}
	return errors.Join(errs...)
}
