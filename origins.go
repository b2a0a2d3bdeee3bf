package drover

import (
	"net/url"
	"strings"
)

// originOf gives the origin of a web address as a page's location.origin does, and "" for any other address.
func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	usual := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usual)
}

// noteOrigin remembers that an address's origin may have storage. The caller holds the mutex.
func (c *Context) noteOrigin(address string) {
	if origin := originOf(address); origin != "" {
		if c.origins == nil {
			c.origins = map[string]bool{}
		}
		c.origins[origin] = true
	}
}
