package drover

import (
	"github.com/drover-browser/drover/internal/driver"
)

// isPersonal reports whether the browser is a person's own, and not one that drover started.
func (b *Browser) isPersonal() bool { return b.info.Attached && b.chrome.Started == nil }

// spareThePerson refuses what would reach beyond the context's tabs in a person's own browser.
func (c *Context) spareThePerson(harm, instead string) error {
	if !c.browser.isPersonal() {
		return nil
	}
	return Errorf(Unsupported, "in a person's own browser that would %s", harm).With("reason", "attached").WithHint("%s", instead)
}

// spareOtherTabs refuses what a browser cannot emulate for one tab: permissions belong
// to the profile, and the locale and time zone to a process, which tabs share.
func (c *Context) spareOtherTabs(e Emulation) error {
	if e.Locale == "" && e.Timezone == "" && e.Position == nil && len(e.Permissions) == 0 {
		return nil
	}
	return c.spareThePerson("change their other tabs too", "emulate a locale, time zone, position or permission in a --session that is not attached")
}

// ownCookies narrows a person's cookies to those of the sites that the context's tabs have shown, and counts the rest.
func (c *Context) ownCookies(cookies []driver.Cookie) (own []driver.Cookie, others int) {
	if !c.browser.isPersonal() {
		return cookies, 0
	}
	var hosts []string
	for _, origin := range c.knownOrigins() {
		hosts = append(hosts, hostOf(origin))
	}
	wanted, err := cookieFilter(hosts)
	for _, k := range cookies {
		if err == nil && hosts != nil && wanted(k) {
			own = append(own, k)
		}
	}
	return own, len(cookies) - len(own)
}
