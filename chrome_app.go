package drover

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/launch"
	"github.com/drover-browser/drover/internal/notify"
)

// NewApp opens a blank window without tabs or an address bar, in a browser that [StartChrome] started.
func (c *Context) NewApp(ctx context.Context) (page *Page, err error) {
	chrome := c.browser.chrome
	if chrome.Started == nil {
		return nil, Errorf(Unsupported, "only a browser that drover started can open an app window").WithHint("`app` with a free --port starts one")
	}
	if !chrome.Started.Headed {
		return c.NewPage(ctx) // it has no tabs or address bar to leave out
	}
	var id string
	err = bounded(ctx, "open an app window", func(ctx context.Context) error {
		// The protocol cannot open one. A second start on the profile hands its switches to the first, and exits.
		mark := driver.BlankApp + rand.Text()
		args := launch.ChromiumArgs(launch.Installed{}, chrome.Profile, chrome.Started.Headed, chrome.Started.Args)
		second := exec.CommandContext(ctx, chrome.Started.Path, append(args, "--app="+mark)...)
		second.Env = append(os.Environ(), chrome.Started.Env...)
		if err := second.Run(); err != nil && ctx.Err() == nil {
			return Errorf(Unsupported, "the browser did not open one: %w", err).WithHint("`browser stop`, then `app URL --headed`")
		}
		for {
			listed, err := c.driver.Pages(ctx)
			if i := slices.IndexFunc(listed, func(info driver.PageInfo) bool { return info.URL == mark }); i >= 0 {
				id = c.tabID(listed[i].ID)
				return nil
			}
			if err = cmp.Or(err, notify.Sleep(ctx, 20*time.Millisecond)); err != nil {
				return err
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return c.Take(ctx, id)
}
