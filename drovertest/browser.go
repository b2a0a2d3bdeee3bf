package drovertest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/drover-browser/drover"
)

// browsers holds what the tests of this process use.
var browsers struct {
	sync.Mutex
	options drover.LaunchOptions
	// free has the one browser that all tests share or, where each needs its own, those that none is using.
	free []*drover.Browser
	// inMain is set when Main will close them.
	inMain bool
}

// Main runs a package's tests with a browser of its choice, and closes it afterwards:
//
//	func TestMain(m *testing.M) { os.Exit(drovertest.Main(m, drover.LaunchOptions{})) }
//
// It is optional. Without it the browser ends with the process, and the next launch removes its temporary profile.
// What the options leave out comes from $DROVER_BROWSER, $DROVER_HEADLESS and $DROVER_REMOTE.
func Main(m *testing.M, options drover.LaunchOptions) int {
	browsers.options, browsers.inMain = options, true
	status := m.Run()
	var err error
	for _, b := range browsers.free {
		err = errors.Join(err, b.Close(context.Background()))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return status
}

func launchOptions(t testing.TB) drover.LaunchOptions {
	t.Helper()
	options := browsers.options
	options.Browser = cmp.Or(options.Browser, os.Getenv("DROVER_BROWSER"))
	options.Remote = cmp.Or(options.Remote, os.Getenv("DROVER_REMOTE"))
	headless, err := strconv.ParseBool(cmp.Or(os.Getenv("DROVER_HEADLESS"), "1"))
	if err != nil {
		t.Fatal("DROVER_HEADLESS is 1 or 0")
	}
	options.Headed = options.Headed || !headless
	return options
}

func isLost(b *drover.Browser) bool {
	select {
	case <-b.Done():
		return true
	default:
		return false
	}
}

// browserFor returns a running browser. One that was lost fails only the tests that were using it.
func browserFor(t testing.TB) *drover.Browser {
	t.Helper()
	options := launchOptions(t)
	// A classic WebDriver browser has one context at a time, and a grid spreads browsers, not contexts.
	if options.Remote != "" || options.Browser == "webkit" || options.Browser == "safari" {
		return ownBrowser(t, options)
	}
	browsers.Lock()
	defer browsers.Unlock()
	if browsers.free = slices.DeleteFunc(browsers.free, isLost); len(browsers.free) == 0 {
		b, err := drover.Launch(t.Context(), options)
		Check(t, err)
		browsers.free = append(browsers.free, b)
	}
	return browsers.free[0]
}

func ownBrowser(t testing.TB, options drover.LaunchOptions) *drover.Browser {
	t.Helper()
	var b *drover.Browser
	browsers.Lock()
	if browsers.free = slices.DeleteFunc(browsers.free, isLost); len(browsers.free) > 0 {
		b, browsers.free = browsers.free[0], browsers.free[1:]
	}
	browsers.Unlock()
	if b == nil {
		var err error
		b, err = drover.Launch(t.Context(), options)
		Check(t, err)
	}
	t.Cleanup(func() {
		// Such a browser may outlive the process, so it is kept only if Main will close it.
		if !browsers.inMain {
			Check(t, b.Close(context.Background()))
			return
		}
		browsers.Lock()
		defer browsers.Unlock()
		browsers.free = append(browsers.free, b)
	})
	return b
}
