package drover

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/driver/cdp"
	"github.com/drover-browser/drover/internal/launch"
	"github.com/drover-browser/drover/internal/outside"
)

// LaunchOptions choose the browser. The zero value is the fastest installed one, headless.
type LaunchOptions struct {
	// Browser is "chrome", "chromium", "edge", "firefox", "webkit" or "safari".
	Browser string `json:"browser,omitempty"`
	// Path names the binary. The default is $DROVER_BROWSER_PATH.
	Path   string `json:"path,omitempty"`
	Headed bool   `json:"headed,omitempty"`
	// Args are more switches for the browser, after those in $DROVER_BROWSER_ARGS.
	Args []string `json:"args,omitempty"`
	// Env adds to the browser's environment, in the form KEY=value.
	Env []string `json:"env,omitempty"`
	// Remote is the address of a browser that runs elsewhere: a Selenium Grid or another WebDriver server
	// (http or https), or a CDP or BiDi socket (ws or wss). Path and Env do not apply to it.
	Remote string `json:"remote,omitempty"`
	// Profile is a folder that keeps the browser's cookies and storage between runs, for one browser at a time.
	// Such a browser has one context at a time, which is the profile.
	Profile string `json:"profile,omitempty"`
}

// BrowserInfo describes a running browser.
type BrowserInfo struct {
	Name    string `json:"name,omitempty"`
	Version string `json:"version"`
	Path    string `json:"path,omitempty"`
	Headed  bool   `json:"headed"`
	PID     int    `json:"pid,omitempty"`
	// Remote is the scheme and host of a browser that runs elsewhere.
	Remote string `json:"remote,omitempty"`
	// Profile is the user data folder, unless that is temporary or unknown.
	Profile string `json:"profile,omitempty"`
	// Attached is set for a browser that was running already, and goes on after [Browser.Close].
	Attached bool `json:"attached,omitempty"`
}

// Browser is a running browser. It is safe for concurrent use, as are its contexts and pages.
type Browser struct {
	driver  driver.Browser
	info    BrowserInfo
	scratch *launch.Scratch
	// route is what its switches say of proxies and certificates.
	route outside.Route
	// stop ends what was started for this browser, once its connection has ended.
	stop func()
	// gone is closed when the browser has ended and nothing of it is left.
	gone    chan struct{}
	leftErr error
	// upload copies a file to the machine of a remote browser whose server takes files.
	upload func(ctx context.Context, path string) (string, error)
	// chrome is what an attached browser was found as.
	chrome Chrome
	// opening is held while the one context of a profile is opened.
	opening sync.Mutex

	mu       sync.Mutex
	contexts []*Context
	closing  bool
}

const launchTimeout = 30 * time.Second

// Launch starts a browser with a temporary profile. ctx bounds the start, not the browser's life.
// The browser ends with this process, however that ends.
func Launch(ctx context.Context, options LaunchOptions) (*Browser, error) {
	timeout := launchTimeout
	if options.Remote != "" {
		timeout = remoteTimeout
	} else if options.Browser == "firefox" {
		timeout *= 3 // it does far more than Chromium before it answers
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	options.Path = cmp.Or(options.Path, os.Getenv("DROVER_BROWSER_PATH"))
	options.Args = append(strings.Fields(os.Getenv("DROVER_BROWSER_ARGS")), options.Args...)
	if options.Browser == "" && launch.IsFirefox(options.Path) {
		options.Browser = "firefox"
	}

	var start func(context.Context, *Browser, LaunchOptions) error
	switch options.Browser {
	case "", "chrome", "chromium", "edge":
		start = startChromium
	case "firefox":
		start = startFirefox
	case "safari", "webkit":
		start = startClassic
	default:
		return nil, Errorf(InvalidArgument, "unknown browser %q", options.Browser).WithHint("use chrome, chromium, edge, firefox, webkit or safari")
	}
	if options.Remote != "" {
		start = startRemote
	}
	if options.Profile != "" {
		if err := options.checkProfile(); err != nil {
			return nil, err
		}
		start = startOnProfile
	}
	return newBrowser(func(b *Browser) error {
		b.route = outside.RouteOf(options.Args)
		return start(ctx, b, options)
	})
}

// newBrowser has connect fill in the driver, info and stop of a browser, and then looks after its end.
func newBrowser(connect func(*Browser) error) (*Browser, error) {
	scratch, err := launch.NewScratch()
	if err != nil {
		return nil, fileError(err)
	}
	b := &Browser{scratch: scratch, stop: func() {}, gone: make(chan struct{})}
	if err := connect(b); err != nil {
		b.stop()
		_ = scratch.Remove() // the next launch sweeps what is left
		return nil, err
	}
	go func() {
		defer close(b.gone)
		var sweeping sync.WaitGroup
		sweeping.Go(launch.Sweep)
		<-b.driver.Done()
		b.loseContexts()
		b.stop()
		b.leftErr = scratch.Remove()
		sweeping.Wait()
	}()
	return b, nil
}

func startChromium(ctx context.Context, b *Browser, options LaunchOptions) error {
	found, err := launch.Find(options.Browser, options.Path, options.Headed)
	if err != nil {
		return Errorf(BrowserNotFound, "%w", err).WithHint("%s", launch.InstallAdvice(options.Browser, options.Headed))
	}
	args := launch.ChromiumArgs(found, filepath.Join(b.scratch.Dir, "profile"), options.Headed, options.Args)
	_, err = b.runChromium(ctx, found, args, options)
	return err
}

func (b *Browser) runChromium(ctx context.Context, found launch.Installed, args []string, options LaunchOptions) (*launch.Process, error) {
	process, err := launch.StartPiped(found.Path, append(args, "--no-startup-window"), options.Env, b.scratch)
	if err != nil {
		return nil, Errorf(BrowserNotFound, "%w", err).WithHint("run `drover doctor`")
	}
	connected, err := cdp.Connect(ctx, cdp.NewPipe(process.FromBrowser, process.ToBrowser))
	b.stop = func() {
		_ = errors.Join(process.FromBrowser.Close(), process.ToBrowser.Close()) // Close may have come first
		process.Kill()
	}
	if err != nil {
		return nil, startFailure(ctx, found.Path, process.LastWords())
	}
	b.driver = connected
	b.info = BrowserInfo{Name: found.Name, Version: connected.Version(), Path: found.Path, Headed: options.Headed, PID: process.PID()}
	return process, nil
}

// startFailure explains a browser that ran but never answered.
func startFailure(ctx context.Context, path, lastWords string) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return Errorf(Cancelled, "the browser's start was cancelled: %w", ctx.Err())
	}
	failure := Errorf(BrowserLost, "%s did not start: %s", path, cmp.Or(lastWords, "it gave no answer")).WithHint("run `drover doctor`")
	switch {
	case strings.Contains(lastWords, "sandbox"):
		return failure.WithHint("the browser's sandbox needs user namespaces or its setuid helper (Debian: chromium-sandbox); " +
			"in a container that allows neither, pass --browser-arg=--no-sandbox")
	case strings.Contains(lastWords, "DISPLAY"):
		return failure.WithHint("a headed browser needs a display: set DISPLAY, or leave out --headed")
	}
	return failure
}

// Info describes the browser.
func (b *Browser) Info() BrowserInfo { return b.info }

// Done is closed when the browser has ended, by Close or by itself.
func (b *Browser) Done() <-chan struct{} { return b.driver.Done() }

// NewPage opens a page in a new context, which closes with the page.
func (b *Browser) NewPage(ctx context.Context) (*Page, error) {
	c, err := b.NewContext(ctx, ContextOptions{})
	if err != nil {
		return nil, err
	}
	page, err := c.NewPage(ctx)
	if err != nil {
		_ = c.Close(context.WithoutCancel(ctx)) // the first error is the cause
		return nil, err
	}
	page.ownsContext = true
	return page, nil
}

// Close ends the browser and removes its temporary profile.
func (b *Browser) Close(ctx context.Context) error {
	b.mu.Lock()
	b.closing = true
	b.mu.Unlock()
	err := b.driver.Close(ctx)
	<-b.gone
	if b.leftErr != nil {
		return fileError(b.leftErr)
	}
	return explain("close the browser", err)
}

func (b *Browser) loseContexts() {
	b.mu.Lock()
	contexts, cause := slices.Clone(b.contexts), b.lost()
	if b.closing {
		cause = errClosed
	}
	b.mu.Unlock()
	for _, c := range contexts {
		c.end(cause)
	}
}
