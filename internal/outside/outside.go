// Package outside sends a browser's requests from outside it: by Go's HTTP client, or as a curl command.
package outside

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/urlmatch"
)

// Route is how a browser was told to reach the network.
type Route struct {
	// Proxy is its --proxy-server.
	Proxy string
	// Unknowable is set when only the browser can tell where a request goes.
	Unknowable, Direct, Insecure bool
}

// RouteOf reads a browser's switches.
func RouteOf(args []string) (route Route) {
	for _, arg := range args {
		switch name, value, _ := strings.Cut(arg, "="); name {
		case "--proxy-server":
			route.Proxy, route.Unknowable = value, route.Unknowable || strings.ContainsAny(value, "=;,")
		case "--proxy-pac-url", "--proxy-auto-detect":
			route.Unknowable = true
		case "--no-proxy-server":
			route.Direct = true
		case "--ignore-certificate-errors":
			route.Insecure = true
		}
	}
	return route
}

// IsProxied reports whether the switches or the environment name a proxy.
func (r Route) IsProxied() bool {
	return !r.Direct && (r.Proxy != "" || r.Unknowable || slices.ContainsFunc([]string{"http_proxy", "https_proxy", "all_proxy"}, func(name string) bool {
		return os.Getenv(name) != "" || os.Getenv(strings.ToUpper(name)) != ""
	}))
}

func (r Route) proxy(request *http.Request) (*url.URL, error) {
	switch {
	case r.Direct || urlmatch.IsLoopback(request.URL.Hostname()):
		return nil, nil
	case r.Unknowable:
		return nil, errors.New("the browser chooses its proxy by rules that only it can follow; use eval with the page's fetch")
	case strings.Contains(r.Proxy, "://"):
		return url.Parse(r.Proxy)
	case r.Proxy != "":
		return url.Parse("http://" + r.Proxy)
	}
	return http.ProxyFromEnvironment(request)
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	// Browsers resolve these names by themselves.
	if host, port, _ := net.SplitHostPort(address); strings.HasSuffix(host, ".localhost") {
		address = "localhost:" + port
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// Sender sends one request, and follows no redirect.
type Sender func(*http.Request) (*http.Response, error)

// RoundTrip implements [http.RoundTripper].
func (s Sender) RoundTrip(request *http.Request) (*http.Response, error) { return s(request) }

const maxRedirects = 20

// Send sends a request and follows its redirects. Each step goes through step, which may change its headers.
func Send(request *http.Request, route Route, step func(*http.Request, Sender) (*http.Response, error)) (*http.Response, error) {
	transport := &http.Transport{
		Proxy: route.proxy, DialContext: dial, DisableKeepAlives: true, ForceAttemptHTTP2: true,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: route.Insecure}, //nolint:gosec // only as the browser was told to
	}
	client := http.Client{
		Transport: Sender(func(r *http.Request) (*http.Response, error) { return step(r.Clone(r.Context()), transport.RoundTrip) }),
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if len(earlier) > maxRedirects {
				return errors.New("it redirects without end")
			}
			// The client would pass on the last address with its query.
			if request.Header.Get("Referer") == "" {
				next.Header.Del("Referer")
			}
			KeepCredentialsHome(next.Header, request.URL.String(), next.URL.String())
			return nil
		},
	}
	return client.Do(request)
}

// KeepCredentialsHome removes the headers that hold a secret, if they were meant for another origin.
func KeepCredentialsHome(header http.Header, meantFor, goingTo string) {
	home, errHome := url.Parse(meantFor)
	to, errTo := url.Parse(goingTo)
	if errHome == nil && errTo == nil && home.Scheme == to.Scheme && home.Host == to.Host {
		return
	}
	maps.DeleteFunc(header, func(name string, values []string) bool {
		return slices.ContainsFunc(values, func(value string) bool { return secret.Header(name, value) != value })
	})
}

// Resendable returns the headers without those that concern one connection, or what the browser had in its cache.
func Resendable(header http.Header) http.Header {
	header = header.Clone()
	for _, name := range []string{"Host", "Connection", "Proxy-Connection", "Proxy-Authorization", "Content-Length", "Accept-Encoding", "If-None-Match", "If-Modified-Since"} {
		header.Del(name)
	}
	return header
}

// WithQuery sets fields of an address's query. The others keep their bytes and their order.
func WithQuery(address string, fields url.Values) string {
	address, _, _ = strings.Cut(address, "#")
	base, query, _ := strings.Cut(address, "?")
	if len(fields) == 0 {
		return strings.ReplaceAll(address, " ", "%20")
	}
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(field string) bool {
		key, _, _ := strings.Cut(field, "=")
		name, _ := url.QueryUnescape(key) // one that is not well encoded is none of the fields
		return field == "" || fields.Has(name)
	})
	return WithQuery(base+"?"+strings.Join(append(kept, fields.Encode()), "&"), nil)
}

// CookiesSet returns the cookies that a response may set, each with its Path and Expires worked out.
// A Domain begins with a dot when the cookie goes to subdomains too.
func CookiesSet(response *http.Response) (cookies []*http.Cookie) {
	from := response.Request.URL
	host := strings.ToLower(from.Hostname())
	for _, k := range response.Cookies() {
		switch domain := strings.ToLower(strings.TrimPrefix(k.Domain, ".")); {
		case domain == "" || (domain == host && (net.ParseIP(host) != nil || !strings.Contains(host, "."))):
			k.Domain = host
		case strings.Contains(domain, ".") && net.ParseIP(host) == nil && strings.HasSuffix("."+host, "."+domain):
			k.Domain = "." + domain
		default:
			continue
		}
		if !strings.HasPrefix(k.Path, "/") {
			k.Path = path.Dir(cmp.Or(from.Path, "/"))
		}
		if k.MaxAge != 0 {
			k.Expires = time.Now().Add(time.Duration(k.MaxAge) * time.Second)
		}
		if k.Quoted {
			k.Value = `"` + k.Value + `"`
		}
		cookies = append(cookies, k)
	}
	return cookies
}
