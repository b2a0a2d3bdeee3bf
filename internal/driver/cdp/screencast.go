package cdp

import (
	"crypto/rand"
	"slices"
	"strings"
	"sync"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/wire"
)

// Screencast implements [driver.Screencaster]. No reply is awaited, since a tab under a dialog gives none.
func (p *page) Screencast(show func(driver.Picture)) (stop func()) {
	c, prefix := p.context, "screencast "+p.id+" "
	own := &rule{name: prefix + rand.Text(), hear: func(t target, method string, raw wire.Raw) {
		if method != "Page.screencastFrame" || t.session != p.main {
			return
		}
		frame := decode[struct {
			Data     []byte `json:"data"`
			Number   int    `json:"sessionId"`
			Metadata struct {
				Width  float64 `json:"deviceWidth"`
				Height float64 `json:"deviceHeight"`
				Scale  float64 `json:"pageScaleFactor"`
			} `json:"metadata"`
		}](raw)
		// The browser drops frames while too many are unacknowledged, and the last one must not be among those.
		p.main.send("Page.screencastFrameAck", params{"sessionId": frame.Number})
		if m := frame.Metadata; m.Scale > 0 {
			show(driver.Picture{JPEG: frame.Data, Width: m.Width / m.Scale, Height: m.Height / m.Scale})
		}
	}}
	// Starting afresh is what gives a newcomer its first picture.
	change := func(edit func([]*rule) []*rule) {
		casting.Lock()
		defer casting.Unlock()
		wanted := false
		c.browser.mu.Update(func() {
			c.rules = edit(slices.Clone(c.rules))
			wanted = slices.ContainsFunc(c.rules, func(r *rule) bool { return strings.HasPrefix(r.name, prefix) })
		})
		if p.main.send("Page.stopScreencast", nil); wanted {
			p.main.send("Page.startScreencast", params{"format": "jpeg", "quality": 80, "maxWidth": 2560, "maxHeight": 2560})
		}
	}
	change(func(rules []*rule) []*rule { return append(rules, own) })
	return func() {
		change(func(rules []*rule) []*rule { return slices.DeleteFunc(rules, func(r *rule) bool { return r == own }) })
	}
}

// casting keeps one viewer's stop from overtaking another's start.
var casting sync.Mutex
