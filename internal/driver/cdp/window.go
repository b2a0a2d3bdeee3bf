package cdp

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/drover-browser/drover/internal/driver"
)

// window keeps a tab's window as large as its viewport, which a person would otherwise see only a part of.
type window struct {
	wanted  atomic.Pointer[driver.Size]
	fitting sync.Mutex
}

// sendViewport gives the tab a size, and its window too unless that is a person's own. Nothing waits for the window.
func (p *page) sendViewport(size driver.Size) *call {
	if b := p.browser; !b.headless && b.guest == nil && size.Width > 0 {
		p.window.wanted.Store(&size)
		go p.fitWindow(context.Background()) // its calls end with the connection
	}
	return p.main.send("Emulation.setDeviceMetricsOverride", p.context.metrics(size))
}

func (p *page) fitWindow(ctx context.Context) {
	p.window.fitting.Lock()
	defer p.window.fitting.Unlock()
	var found struct {
		ID int `json:"windowId"`
	}
	if p.browser.root.do(ctx, "Browser.getWindowForTarget", params{"targetId": p.id}, &found) == nil {
		size := p.window.wanted.Load()
		// A window that has been maximised refuses, and stays so.
		_ = p.browser.root.do(ctx, "Browser.setContentsSize", params{"windowId": found.ID, "width": size.Width, "height": size.Height}, nil)
	}
}
