package cdp

import (
	"context"
	"errors"
	"fmt"

	"github.com/drover-browser/drover/internal/notify"
)

// UseProfile makes the next context the browser's own profile, which is kept on disk, and not an isolated one.
func (b *Browser) UseProfile() { b.mu.Update(func() { b.usesProfile = true }) }

// key files a context in its browser. All guests have the one unnamed context, so each goes by its address.
func (c *browserContext) key() string {
	if c.browser.guest != nil {
		return fmt.Sprintf("%p", c)
	}
	return c.id
}

// closeTabs closes the tabs of a context that cannot be disposed of.
func (c *browserContext) closeTabs(ctx context.Context) error {
	var errs []error
	for _, t := range notify.Read(&c.browser.mu, c.targets) {
		if t.isTab() {
			errs = append(errs, t.page.Close(ctx))
		}
	}
	return errors.Join(errs...)
}

// Quit asks the browser to write its profile to disk and exit, and waits until it has hung up.
func (b *Browser) Quit(ctx context.Context) error {
	b.root.send("Browser.close", nil)
	select {
	case <-b.conn.done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
