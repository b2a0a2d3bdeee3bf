package drover

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/textfit"
)

// Cookie is a cookie. As JSON it has the form that Playwright uses.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// URL gives a cookie that is being set its Domain and Secure, in their place.
	URL string `json:"url,omitempty"`
	// Domain begins with a dot when the cookie goes to subdomains too.
	Domain string `json:"domain"`
	// Path is / by default.
	Path string `json:"path"`
	// Expires is in Unix seconds. A cookie with 0 or -1 ends with the browser.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is Strict, Lax or None. The default is Lax.
	SameSite string `json:"sameSite"`
	// Partition is the top-level site of a partitioned cookie, such as https://example.com.
	Partition string `json:"partitionKey,omitempty"`
	// CrossSiteAncestor is part of the partition, and true when nil.
	CrossSiteAncestor *bool `json:"_crHasCrossSiteAncestor,omitempty"`
}

// Browsers keep no cookie whose name and value are longer than this together.
const maxCookieBytes = 4096

// Cookies returns the context's cookies with their values, in the order of domain, path and name.
// With URLs it returns those that a request to one of them would carry; a bare domain
// stands for every address of that domain and its subdomains.
func (c *Context) Cookies(ctx context.Context, urls ...string) (cookies []Cookie, err error) {
	err = c.withJar(ctx, "cookies", func(ctx context.Context, jar driver.CookieJar) error {
		wanted, err := cookieFilter(urls)
		if err == nil {
			err = checkSight(ctx, jar, urls)
		}
		if err != nil {
			return err
		}
		held, err := jar.Cookies(ctx)
		cookies = publicCookies(slices.DeleteFunc(held, func(k driver.Cookie) bool { return !wanted(k) }))
		return err
	})
	return cookies, err
}

// SetCookies adds cookies, or replaces those of the same name, domain and path.
// If the browser does not take one of them, none is set.
func (c *Context) SetCookies(ctx context.Context, cookies ...Cookie) error {
	return c.withJar(ctx, "set cookies", func(ctx context.Context, jar driver.CookieJar) error {
		checked, err := checkCookies(cookies)
		if err != nil {
			return err
		}
		_, err = putCookies(ctx, jar, checked, func(driver.Cookie) bool { return false })
		return err
	})
}

// ClearCookies deletes the cookies that [Context.Cookies] lists for the URLs, or only those
// of them with the name if that is not empty, and returns how many it deleted.
func (c *Context) ClearCookies(ctx context.Context, name string, urls ...string) (cleared int, err error) {
	err = c.withJar(ctx, "clear cookies", func(ctx context.Context, jar driver.CookieJar) error {
		if err := c.spareThePerson("sign them out of every site", "name the site, as in `cookies clear example.com`"); err != nil && len(urls) == 0 {
			return err
		}
		wanted, err := cookieFilter(urls)
		if err == nil {
			err = checkSight(ctx, jar, urls)
		}
		if err != nil {
			return err
		}
		held, err := jar.Cookies(ctx)
		if err != nil {
			return err
		}
		held = slices.DeleteFunc(held, func(k driver.Cookie) bool { return !wanted(k) || name != "" && k.Name != name })
		cleared = len(held)
		return jar.DeleteCookies(ctx, held)
	})
	return cleared, err
}

func (c *Context) withJar(ctx context.Context, name string, call func(context.Context, driver.CookieJar) error) error {
	return bounded(ctx, name, func(ctx context.Context) error {
		jar, ok := c.driver.(driver.CookieJar)
		if !ok {
			return unsupported("read or write cookies")
		}
		return call(ctx, jar)
	})
}

func publicCookies(held []driver.Cookie) []Cookie {
	cookies := make([]Cookie, len(held))
	for i, k := range held {
		cookies[i] = Cookie{
			Name: k.Name, Value: k.Value, Domain: k.Domain, Path: k.Path, Expires: k.Expires,
			HTTPOnly: k.HTTPOnly, Secure: k.Secure, SameSite: cmp.Or(k.SameSite, "Lax"), Partition: k.Partition,
		}
		if k.Partition != "" {
			cookies[i].CrossSiteAncestor = &k.CrossSiteAncestor
		}
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Partition, b.Partition))
	})
	return cookies
}

func cookieFilter(places []string) (func(driver.Cookie) bool, error) {
	var tests []func(driver.Cookie) bool
	for _, place := range places {
		isURL, address := strings.Contains(place, "://"), place
		if !isURL {
			address = "http://" + strings.TrimPrefix(place, ".")
		}
		u, err := url.Parse(address)
		if err != nil || u.Hostname() == "" {
			return nil, Errorf(InvalidArgument, "%s is neither an address nor a domain", shownURL(place)).WithHint("give one like https://example.com/app or example.com")
		}
		tests = append(tests, func(k driver.Cookie) bool {
			if isURL {
				return goesTo(k, u)
			}
			return goesToHost(k, u) || strings.HasSuffix(k.Domain, "."+cookieHost(u))
		})
	}
	return func(k driver.Cookie) bool {
		return len(tests) == 0 || slices.ContainsFunc(tests, func(test func(driver.Cookie) bool) bool { return test(k) })
	}, nil
}

// cookieHost is an address's host as a cookie names it, with the brackets of an IPv6 address.
func cookieHost(u *url.URL) string {
	return strings.ToLower(strings.TrimSuffix(u.Host, ":"+u.Port()))
}

func goesToHost(k driver.Cookie, u *url.URL) bool {
	host := cookieHost(u)
	return k.Domain == host || strings.HasPrefix(k.Domain, ".") && strings.HasSuffix("."+host, k.Domain)
}

// goesTo follows RFC 6265, section 5.4. As in browsers, loopback counts as secure.
func goesTo(k driver.Cookie, u *url.URL) bool {
	path := cmp.Or(u.EscapedPath(), "/")
	onPath := path == k.Path || strings.HasPrefix(path, strings.TrimSuffix(k.Path, "/")+"/")
	secure := u.Scheme == "https" || u.Scheme == "wss" ||
		strings.HasSuffix("."+cookieHost(u), ".localhost") || net.ParseIP(u.Hostname()).IsLoopback()
	return goesToHost(k, u) && onPath && (secure || !k.Secure)
}

func checkCookies(cookies []Cookie) ([]driver.Cookie, error) {
	checked := make([]driver.Cookie, len(cookies))
	for i, given := range cookies {
		k := driver.Cookie{
			Name: given.Name, Value: given.Value, Domain: strings.ToLower(given.Domain), Path: cmp.Or(given.Path, "/"),
			Expires: cmp.Or(given.Expires, -1), HTTPOnly: given.HTTPOnly, Secure: given.Secure, SameSite: given.SameSite, Partition: given.Partition,
			CrossSiteAncestor: given.Partition != "" && (given.CrossSiteAncestor == nil || *given.CrossSiteAncestor),
		}
		if u, err := url.Parse(given.URL); err == nil && k.Domain == "" {
			k.Domain, k.Secure = cookieHost(u), k.Secure || u.Scheme == "https"
		}
		if fault := cookieFault(k); fault != "" {
			return nil, Errorf(InvalidArgument, "the cookie %q %s", textfit.Cut(k.Name, 80), fault).WithHint("mend or remove that cookie; nothing was changed")
		}
		checked[i] = k
	}
	return checked, nil
}

func cookieFault(k driver.Cookie) string {
	unfit := func(r rune) bool { return r == ';' || r <= unicode.MaxASCII && unicode.IsControl(r) }
	lower := strings.ToLower(k.Name)
	switch {
	case k.Name == "" && k.Value == "":
		return "has neither a name nor a value"
	case strings.ContainsFunc(k.Name+k.Value+k.Path, unfit) || strings.Contains(k.Name, "="):
		return "holds a semicolon or a control character, or has = in its name"
	case len(k.Name)+len(k.Value) > maxCookieBytes:
		return "is longer than the 4096 bytes that browsers keep"
	case strings.Trim(k.Domain, ".") == "" || strings.ContainsAny(k.Domain, "/ ;"):
		return "has no valid domain"
	case !strings.HasPrefix(k.Path, "/"):
		return "has a path that does not begin with /"
	case k.Expires < 0 && k.Expires != -1:
		return "has a negative expiry"
	case !slices.Contains([]string{"", "Strict", "Lax", "None"}, k.SameSite):
		return "has a sameSite other than Strict, Lax or None"
	case !k.Secure && (k.Partition != "" || strings.HasPrefix(lower, "__secure-") || strings.HasPrefix(lower, "__host-")):
		return "must be secure, for its prefix or its partition"
	case strings.HasPrefix(lower, "__host-") && (k.Path != "/" || strings.HasPrefix(k.Domain, ".")):
		return "must have the path / and no subdomains, for its prefix"
	}
	return ""
}

type cookieID struct {
	name, domain, path, partition string
	crossSiteAncestor             bool
}

func idOf(k driver.Cookie) cookieID {
	// Browsers drop the dot before a host that can have no subdomains.
	domain := k.Domain
	if bare := strings.TrimPrefix(domain, "."); !strings.Contains(bare, ".") || net.ParseIP(bare) != nil {
		domain = bare
	}
	return cookieID{k.Name, domain, k.Path, k.Partition, k.CrossSiteAncestor}
}

func indexCookies(cookies []driver.Cookie) map[cookieID]driver.Cookie {
	index := make(map[cookieID]driver.Cookie, len(cookies))
	for _, k := range cookies {
		index[idOf(k)] = k
	}
	return index
}

// Expired reports whether the cookie's time has passed.
func (k Cookie) Expired() bool {
	return k.Expires > 0 && k.Expires <= float64(time.Now().UnixMilli())/1000
}

func expired(k driver.Cookie) bool { return Cookie{Expires: k.Expires}.Expired() }

// putCookies sets all of the cookies or none, and deletes those that they supersede. undo puts back what was there.
func putCookies(ctx context.Context, jar driver.CookieJar, cookies []driver.Cookie, superseded func(driver.Cookie) bool) (undo func() error, err error) {
	if err := checkReach(ctx, jar, cookies); err != nil {
		return nil, err
	}
	before, err := jar.Cookies(ctx)
	if err != nil {
		return nil, err
	}
	wanted := indexCookies(cookies)
	touched := func(k driver.Cookie) bool { _, named := wanted[idOf(k)]; return named || superseded(k) }
	replace := func(ctx context.Context, with []driver.Cookie) error {
		held, err := jar.Cookies(ctx)
		if err == nil {
			err = jar.DeleteCookies(ctx, slices.DeleteFunc(held, func(k driver.Cookie) bool { return !touched(k) }))
		}
		if err == nil {
			err = jar.SetCookies(ctx, slices.DeleteFunc(slices.Clone(with), func(k driver.Cookie) bool { return expired(k) || !touched(k) }))
		}
		return err
	}
	undo = func() error {
		return bounded(context.WithoutCancel(ctx), "put the cookies back", func(ctx context.Context) error { return replace(ctx, before) })
	}
	if err = replace(ctx, cookies); err != nil && classify(err).Code == Internal {
		err = Errorf(InvalidArgument, "the browser refused a cookie (%w)", err).WithHint("check the cookies' domains and prefixes; nothing was changed")
	}
	if err == nil {
		err = checkTaken(ctx, jar, wanted)
	}
	if err != nil {
		return nil, errors.Join(undo(), err)
	}
	return undo, nil
}

// checkSight fails for a place whose cookies the jar cannot see, and would give as none.
func checkSight(ctx context.Context, jar driver.CookieJar, places []string) error {
	narrow, ok := jar.(driver.NarrowJar)
	if !ok || len(places) == 0 {
		return nil
	}
	shown, err := narrow.CookieURL(ctx)
	if err != nil {
		return err
	}
	u, err := url.Parse(shown)
	for _, place := range places {
		if isThere, _ := cookieFilter([]string{place}); err != nil || !isThere(driver.Cookie{Domain: u.Hostname(), Path: "/"}) {
			return Errorf(Unsupported, "this browser reaches only the cookies of the page that it shows, and not those of %s", shownURL(place)).
				WithHint("`go` to that site first, or use Chromium or Firefox")
		}
	}
	return nil
}

func checkReach(ctx context.Context, jar driver.CookieJar, cookies []driver.Cookie) error {
	narrow, ok := jar.(driver.NarrowJar)
	if !ok {
		return nil
	}
	shown, err := narrow.CookieURL(ctx)
	if err != nil {
		return err
	}
	u, err := url.Parse(shown)
	for _, k := range cookies {
		if err != nil || !goesToHost(k, u) || k.Partition != "" {
			return Errorf(Unsupported, "this browser sets only plain cookies of the page that it shows, and %q is for %s", k.Name, k.Domain).
				WithHint("`go` to that site first, or use Chromium or Firefox; nothing was changed")
		}
	}
	return nil
}

func checkTaken(ctx context.Context, jar driver.CookieJar, wanted map[cookieID]driver.Cookie) error {
	held, err := jar.Cookies(ctx)
	if err != nil {
		return err
	}
	taken := indexCookies(held)
	for id, k := range wanted {
		if got, ok := taken[id]; !expired(k) && (!ok || got.Value != k.Value) {
			return Errorf(InvalidArgument, "the browser did not take the cookie %q for %s", k.Name, k.Domain).
				WithHint("a cookie with sameSite None must be secure, and a site can hold about 150; nothing was changed")
		}
	}
	return nil
}
