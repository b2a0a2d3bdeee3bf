package drover

import (
	"context"
	"encoding/base64"
	"maps"

	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/urlmatch"
)

// extraHeaders is what emulation adds to requests. A browser's own setting would send it to every
// third party that a page loads from, so requests are intercepted instead. The context's mutex guards it.
type extraHeaders struct {
	headers map[string]string
	// sites holds the origins that get the headers.
	sites         map[string]bool
	authorization string
	// trusted holds the origins that get the credentials: those of the open tabs, until the next Go settles on one.
	trusted map[string]bool
	settled bool
}

func (x *extraHeaders) inUse() bool { return len(x.headers) > 0 || x.authorization != "" }

func (c *Context) addsHeaders() bool { return notify.Read(&c.mu, c.emulated.extras.inUse) }

func (c *Context) setExtraHeaders(ctx context.Context, was, to Emulation) error {
	if maps.Equal(was.Headers, to.Headers) && was.Credentials == to.Credentials {
		return nil
	}
	x := &c.emulated.extras
	var before extraHeaders
	c.mu.Update(func() {
		before = *x
		open := map[string]bool{}
		for _, p := range c.pages {
			open[urlmatch.Origin(p.main.url)] = true
		}
		if to.Credentials != was.Credentials {
			x.authorization, x.trusted, x.settled = "", maps.Clone(open), false
			if to.Credentials != "" {
				x.authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(to.Credentials))
			}
		}
		if len(x.headers) > 0 {
			maps.Copy(open, x.sites)
		}
		x.headers, x.sites = to.Headers, open
	})
	err := c.changeMocks(ctx, func(mocks []*mock) ([]*mock, error) { return mocks, nil })
	if err != nil {
		c.mu.Update(func() { *x = before })
	}
	return err
}

// noteDestination hears of an address that the caller has chosen to open.
func (c *Context) noteDestination(address string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	x := &c.emulated.extras
	if !x.inUse() || urlmatch.Origin(address) == "" {
		return
	}
	if x.sites[urlmatch.Origin(address)] = true; x.authorization != "" && !x.settled {
		x.trusted, x.settled = map[string]bool{urlmatch.Origin(address): true}, true
	}
}

// withExtraHeaders adds them to a request that is going out.
func (c *Context) withExtraHeaders(request Request, reply Reply) Reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	x, site := &c.emulated.extras, urlmatch.Origin(request.URL)
	if reply.Block || reply.Status != 0 || !x.inUse() || site == "" || (!x.sites[site] && !x.trusted[site]) {
		return reply
	}
	if reply.Header == nil {
		reply.Header = request.Header
	}
	header := canonical(reply.Header)
	if x.authorization != "" && x.trusted[site] && header.Get("Authorization") == "" {
		header.Set("Authorization", x.authorization)
	}
	for name, value := range x.headers {
		if x.sites[site] {
			header.Set(name, value)
		}
	}
	reply.Header = header
	return reply
}
