package cdp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/wire"
)

// Intercept implements [driver.Interceptor].
func (c *browserContext) Intercept(ctx context.Context, on bool) error {
	return c.setRule(ctx, &rule{name: "intercept", hear: c.onPaused, apply: func(t target) []*call {
		calls := []*call{t.send("Network.setCacheDisabled", params{"cacheDisabled": on})}
		if on {
			calls = append(calls, t.send("Fetch.enable", nil))
		} else {
			calls = append(calls, t.send("Fetch.disable", nil))
		}
		return unlessDedicated(t, calls)
	}})
}

// unlessDedicated leaves out the calls to a worker of a tab. That follows its tab's settings, refuses
// some of its own, and answers none while it is busy.
func unlessDedicated(t target, calls []*call) []*call {
	if t.dedicated {
		return nil
	}
	return calls
}

func (c *browserContext) onPaused(t target, method string, raw wire.Raw) {
	if method != "Fetch.requestPaused" {
		return
	}
	e := wire.Lenient[struct {
		ID        string         `json:"requestId"`
		NetworkID string         `json:"networkId"`
		FrameID   driver.FrameID `json:"frameId"`
		Type      string         `json:"resourceType"`
		Request   networkRequest `json:"request"`
	}](raw)
	tab := ""
	if t.page != nil {
		tab = t.page.id
	}
	c.sink(tab, driver.RequestPaused{
		Request: e.Request.started(e.NetworkID, e.FrameID, e.Type),
		Resume: func(ctx context.Context, verdict driver.Verdict) error {
			method, p := resumption(verdict)
			p["requestId"] = e.ID
			return t.do(ctx, method, p, nil)
		},
	})
}

func resumption(v driver.Verdict) (string, params) {
	switch {
	case v.Block:
		return "Fetch.failRequest", params{"errorReason": "BlockedByClient"}
	case v.Status != 0:
		phrase := http.StatusText(v.Status)
		if phrase == "" {
			phrase = "Unknown" // the browser refuses a status that it has no words for
		}
		return "Fetch.fulfillRequest", params{"responseCode": v.Status, "responsePhrase": phrase, "responseHeaders": v.Headers, "body": v.Body}
	}
	p := params{}
	if v.Headers != nil {
		p["headers"] = v.Headers
	}
	if v.Body != nil {
		p["postData"] = v.Body
	}
	return "Fetch.continueRequest", p
}

// BypassServiceWorkers implements [driver.WorkerBypasser].
func (c *browserContext) BypassServiceWorkers(ctx context.Context, on bool) error {
	return c.setRule(ctx, &rule{name: "bypass", apply: func(t target) []*call {
		return unlessDedicated(t, []*call{t.send("Network.setBypassServiceWorker", params{"bypass": on})})
	}})
}

// BlockSockets implements [driver.SocketBlocker]. Making an address offline is the one way to stop a socket before it connects.
func (c *browserContext) BlockSockets(ctx context.Context, rules []driver.SocketRule) error {
	literal := strings.NewReplacer(`\`, `\\`, `:`, `\:`, `(`, `\(`, `)`, `\)`, `{`, `\{`, `}`, `\}`, `+`, `\+`)
	conditions := []params{}
	for _, r := range rules {
		pattern := "ws{s}?://" + literal.Replace(r.Host) + ":" + r.Port + "/" + strings.ReplaceAll(literal.Replace(strings.TrimPrefix(r.Path, "/")), "?", `\?`)
		conditions = append(conditions, params{"urlPattern": pattern, "offline": r.Block, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
	}
	c.browser.mu.Update(func() { c.sockets = conditions })
	err := c.setRule(ctx, &rule{name: "conditions", apply: c.applyConditions})
	if _, refused := errors.AsType[*protocolError](err); refused {
		return fmt.Errorf("this version of the browser cannot block WebSockets: %w", errors.ErrUnsupported)
	}
	return err
}

// applyConditions sends both the rules for sockets and being offline, since the browser has one setting for the two.
func (c *browserContext) applyConditions(t target) []*call {
	var offline bool
	var sockets []params
	c.browser.mu.Update(func() { offline, sockets = c.emulation.Offline, c.sockets })
	state := params{"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
	if offline || sockets == nil {
		return unlessDedicated(t, []*call{t.send("Network.emulateNetworkConditions", state)})
	}
	t.send("Network.overrideNetworkState", state) // not every kind of worker has a navigator.onLine to set
	return unlessDedicated(t, []*call{t.send("Network.emulateNetworkConditionsByRule", params{"matchedNetworkConditions": sockets})})
}

// wall returns the parameters of a context whose every connection, but to some hosts, goes to a proxy that cannot exist.
// That stops what is no request of a page: preconnecting, prefetching, WebTransport.
func wall(p params, hosts []string) params {
	if len(hosts) > 0 {
		p["proxyServer"], p["proxyBypassList"] = "127.0.0.1:0", "<-loopback>;"+strings.Join(hosts, ";")
	}
	return p
}
