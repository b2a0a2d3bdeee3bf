package driver

import "context"

// Cookie is a cookie as a browser keeps it. Its name, domain, path and partition identify it.
type Cookie struct {
	Name, Value string
	// Domain begins with a dot when the cookie goes to subdomains too.
	Domain, Path string
	// Expires is in Unix seconds, or -1 for a cookie that ends with the browser.
	Expires          float64
	HTTPOnly, Secure bool
	// SameSite is Strict, Lax, None, or empty when the cookie does not say.
	SameSite string
	// Partition is the top-level site, such as https://example.com, of a partitioned cookie.
	Partition         string
	CrossSiteAncestor bool
}

// CookieJar is a [Context] whose cookies can be read and written, the HttpOnly ones too.
// The library reads back what it sets, so a cookie that the browser drops in silence is noticed.
type CookieJar interface {
	Cookies(ctx context.Context) ([]Cookie, error)
	SetCookies(ctx context.Context, cookies []Cookie) error
	DeleteCookies(ctx context.Context, cookies []Cookie) error
}

// NarrowJar is a [CookieJar] that reaches only the cookies of the page that it shows, as classic WebDriver does.
type NarrowJar interface {
	// CookieURL is the address of that page.
	CookieURL(ctx context.Context) (string, error)
}

// OriginVisitor is a [Context] that reaches the storage of an origin that no tab shows.
// Without it the library reaches only those of the open tabs.
type OriginVisitor interface {
	// VisitOrigins shows an empty document of each origin in turn, in a tab that the sink never hears of,
	// without a request to the site or its service worker. run is [Page.Run] in that document.
	VisitOrigins(ctx context.Context, origins []string, visit func(origin string, run func(expression string) (string, error)) error) error
}

// Preloader is a [Page] that can run a script in drover's world of each new document, before the page's own.
type Preloader interface {
	// Preload returns what stops that, which does not wait.
	Preload(ctx context.Context, script string) (remove func(), err error)
}
