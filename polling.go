package drover

import (
	"context"
	"time"

	"github.com/drover-browser/drover/internal/driver"
)

// A page that takes longer to give its news is busy, and the call that follows finds that out.
const pollPatience = 2 * time.Second

// catchUp has a back end without events tell what has happened in the tab.
func (p *Page) catchUp(ctx context.Context) {
	if poller, ok := p.driver.(driver.Poller); ok {
		ctx, cancel := context.WithTimeout(ctx, pollPatience)
		defer cancel()
		_ = poller.Poll(ctx) // the next command meets the same failure
	}
}

// polls reports whether the tab's back end has no events, and so sees no downloads and only some requests.
func (p *Page) polls() bool {
	_, ok := p.driver.(driver.Poller)
	return ok
}

// stretch gives a slow back end more time for a step. In one without events the commands take turns, and each step costs several.
func (p *Page) stretch(limit time.Duration) time.Duration {
	if _, lags := p.driver.(driver.Laggard); lags || p.polls() {
		return 4 * limit
	}
	return limit
}
