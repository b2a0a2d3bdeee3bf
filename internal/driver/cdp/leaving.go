package cdp

import (
	"context"

	"github.com/drover-browser/drover/internal/notify"
)

// HoldsUp implements [driver.Interrupter]. A page runs its beforeunload handlers before
// the request is sent, and its pagehide and unload handlers after the answer has come.
func (p *page) HoldsUp(ctx context.Context) bool {
	held := func() bool {
		f := p.frames[p.MainFrame()]
		return f != nil && f.loading != "" && f.fetching != f.loading
	}
	// This is answered in the middle of a script, but not by a process that is only slow to start.
	return notify.Read(&p.browser.mu, held) && p.main.do(ctx, "Performance.getMetrics", nil, nil) == nil && notify.Read(&p.browser.mu, held)
}
