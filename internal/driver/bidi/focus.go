package bidi

import (
	"context"

	"github.com/drover-browser/drover/internal/notify"
)

// A page gets focus and blur events only in the active window. Under automation, a window that raises itself
// becomes active within its own process alone, so the tabs of different sessions all keep the focus at once.
const (
	raiseAtStart = `window===window.top&&window.focus();`
	raiseNow     = `document.hasFocus()||(window.focus(),new Promise(done=>setTimeout(done)))`
)

// claimFocus raises the tab if another, which may share its process, has been raised since.
func (p *page) claimFocus(ctx context.Context) {
	if notify.Read(&p.mu, func() bool { was := p.context.front; p.context.front = p; return was != p }) {
		_, _ = p.evaluate(ctx, p.inSandbox(p.main.id, raiseNow)) // what follows meets the same failure
	}
}
