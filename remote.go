package drover

import (
	"context"
	"net/url"
	"slices"

	"github.com/drover-browser/drover/internal/driver/cdp"
	"github.com/drover-browser/drover/internal/driver/socket"
)

// CheckRemote returns the error that [LaunchOptions.Remote] would give for its form, without connecting.
func CheckRemote(address string) error {
	_, err := parseRemote(address)
	return err
}

// parseRemote never quotes the address, any part of which may be a token.
func parseRemote(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, parsed.Scheme) {
		return nil, Errorf(InvalidArgument, "the remote address is not an http, https, ws or wss URL").
			WithHint("write it like http://localhost:4444 for a Selenium Grid, or wss://host/?token=… for a socket")
	}
	return parsed, nil
}

func startRemote(ctx context.Context, b *Browser, options LaunchOptions) error {
	address, err := parseRemote(options.Remote)
	if err != nil {
		return err
	}
	place := address.Scheme + "://" + address.Host
	conn, err := socket.Dial(ctx, options.Remote)
	if err != nil {
		return Errorf(BrowserNotFound, "no browser answers at %s", place).WithHint("check the address")
	}
	connected, err := cdp.Connect(ctx, conn)
	if err != nil {
		return explain("connect to "+place, err)
	}
	b.driver, b.info = connected, BrowserInfo{Name: options.Browser, Version: connected.Version(), Remote: place}
	return nil
}
