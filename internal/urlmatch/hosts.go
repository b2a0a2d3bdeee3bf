package urlmatch

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
)

// Hosts is a sorted list of HOST or *.HOST, each perhaps with a port.
type Hosts []string

// ParseHosts checks a list.
func ParseHosts(list []string) (hosts Hosts, err error) {
	for _, entry := range list {
		host, port := splitPort(strings.ToLower(strings.TrimSpace(entry)))
		number, err := strconv.ParseUint(cmp.Or(port, "1"), 10, 16)
		if err != nil || number == 0 || !isHost(strings.TrimPrefix(host, "*.")) {
			return nil, fmt.Errorf("%.60q is not a host", entry)
		}
		if port != "" {
			host += ":" + strconv.Itoa(int(number))
		}
		hosts = append(hosts, host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts), nil
}

func splitPort(authority string) (host, port string) {
	if colon := strings.LastIndex(authority, ":"); colon > strings.LastIndex(authority, "]") {
		return authority[:colon], authority[colon+1:]
	}
	return authority, ""
}

func isHost(host string) bool {
	if inner, ok := strings.CutPrefix(host, "["); ok {
		address, err := netip.ParseAddr(strings.TrimSuffix(inner, "]"))
		return err == nil && host == "["+address.String()+"]"
	}
	return !slices.Contains(strings.Split(host, "."), "") && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

// Allows reports whether an address is on one of the hosts, or is one that a page makes up by itself.
func (h Hosts) Allows(address string) bool {
	scheme, rest, _ := strings.Cut(strings.ToLower(address), ":")
	usual := "80"
	switch scheme {
	case "about", "data", "blob":
		return true
	case "https", "wss":
		usual = "443"
	case "http", "ws":
	default:
		return false
	}
	rest = strings.TrimPrefix(rest, "//")
	parsed, err := url.Parse("//" + rest[:strings.IndexAny(rest+"/", `/\?#`)])
	if err != nil {
		return false
	}
	host, port := splitPort(parsed.Host)
	return slices.ContainsFunc(h, func(entry string) bool {
		name, only := splitPort(entry)
		suffix, wild := strings.CutPrefix(name, "*")
		return (only == "" || only == cmp.Or(port, usual)) && (host == name || (wild && strings.HasSuffix(host, suffix)))
	})
}

// SocketRules returns rules that block the WebSockets to every other host.
func (h Hosts) SocketRules() (rules []driver.SocketRule) {
	for _, entry := range h {
		host, port := splitPort(entry)
		rules = append(rules, driver.SocketRule{Host: host, Port: cmp.Or(port, "*"), Path: "*"})
	}
	return append(rules, driver.SocketRule{Host: "*", Port: "*", Path: "*", Block: true})
}
