package cdp

import (
	"context"
	"errors"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/wire"
)

type browserContext struct {
	browser *Browser
	id      string
	options driver.ContextOptions
	sink    driver.Sink
	workers map[*session]bool
}

func (c *browserContext) NewPage(ctx context.Context) (driver.Page, error) {
	b := c.browser
	var created struct {
		TargetID string `json:"targetId"`
	}
	if err := b.root.do(ctx, "Target.createTarget", params{"url": "about:blank", "browserContextId": c.id}, &created); err != nil {
		return nil, err
	}
	var p *page
	if err := b.mu.Until(ctx, func() bool { p = b.pages[created.TargetID]; return p != nil && p.setup != nil }); err != nil {
		return nil, err
	}
	// Navigating before the domains are enabled can lose the load event.
	return p, waitAll(ctx, p.setup)
}

func (c *browserContext) Pages(ctx context.Context) ([]driver.PageInfo, error) {
	var listed struct {
		Targets []targetInfo `json:"targetInfos"`
	}
	if err := c.browser.root.do(ctx, "Target.getTargets", nil, &listed); err != nil {
		return nil, err
	}
	var pages []driver.PageInfo
	for _, target := range listed.Targets {
		if target.Type == "page" && target.ContextID == c.id {
			pages = append(pages, driver.PageInfo{ID: target.TargetID, URL: target.URL, Title: target.Title})
		}
	}
	return pages, nil
}

func (c *browserContext) Close(ctx context.Context) error {
	b := c.browser
	defer b.mu.Update(func() { delete(b.contexts, c.id) })
	return b.root.do(ctx, "Target.disposeBrowserContext", params{"browserContextId": c.id}, nil)
}

// FlushLogs implements [driver.LogFlusher]. A target answers after all that it has sent before.
func (c *browserContext) FlushLogs(ctx context.Context) error {
	sessions := notify.Read(&c.browser.mu, func() (all []*session) {
		for worker := range c.workers {
			all = append(all, worker)
		}
		for _, p := range c.browser.pages {
			if p.context == c {
				all = append(all, p.sessions()...)
			}
		}
		return all
	})
	// An unhandled rejection is reported by a task of its own, hence the second round.
	for range 2 {
		var calls []*call
		for _, s := range sessions {
			calls = append(calls, s.send("Runtime.evaluate", params{"expression": "0"}))
		}
		for _, sent := range calls {
			if err := sent.wait(ctx, nil); err != nil && !errors.Is(err, driver.ErrNoDocument) {
				return err
			}
		}
	}
	return nil
}

// addWorker captures the logs and requests of a worker. tab is empty for one that no tab owns.
func (c *browserContext) addWorker(sessionID, tab string) {
	b := c.browser
	emit := func(event driver.Event) { c.sink(tab, event) }
	s := b.conn.addSession(sessionID, func(s *session, method string, raw wire.Raw) {
		switch method {
		case "Target.attachedToTarget":
			c.addWorker(decode[attachment](raw).SessionID, tab)
		case "Target.detachedFromTarget":
			b.onDetached(decode[attachment](raw))
		case "Inspector.targetCrashed": // how a service worker that has stopped is reported
			b.mu.Update(func() { delete(c.workers, s) })
		case "Inspector.targetReloadedAfterCrash":
			b.mu.Update(func() { c.workers[s] = true })
			s.send("Runtime.runIfWaitingForDebugger", nil)
		default:
			if event := captured(method, raw); event != nil {
				emit(event)
			}
		}
	})
	b.mu.Update(func() { c.workers[s] = true })
	s.send("Runtime.enable", nil)
	s.send("Network.enable", nil)
	s.send("Target.setAutoAttach", autoAttach())
	s.send("Runtime.runIfWaitingForDebugger", nil)
}
