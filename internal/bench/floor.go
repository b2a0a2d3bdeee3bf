package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/driver/cdp"
	"github.com/drover-browser/drover/internal/launch"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/testbed"
)

func init() {
	register("floor", "what the browser itself takes for each kind of step, with no engine and no checks, and what a process takes to start", timeFloors)
}

func timeFloors(ctx context.Context, lab *Lab) (err error) {
	scratch, err := launch.NewScratch()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	args := launch.ChromiumArgs(launch.Installed{Shell: launch.IsShell(lab.Browser)}, filepath.Join(scratch.Dir, "profile"), false, []string{testbed.LoopbackOnly})
	process, err := launch.StartPiped(lab.Browser, args, nil, scratch)
	if err != nil {
		return err
	}
	defer process.Kill()
	browser, err := cdp.Connect(ctx, cdp.NewPipe(process.FromBrowser, process.ToBrowser))
	if err != nil {
		return err
	}
	var mu notify.Mutex
	loaded := false
	c, err := browser.NewContext(ctx, driver.ContextOptions{Viewport: driver.Size{Width: 1280, Height: 800}, StagingDir: scratch.Dir}, func(_ string, event driver.Event) {
		_, isLoad := event.(driver.DocumentLoaded)
		_, isCommit := event.(driver.DocumentCommitted)
		mu.Update(func() { loaded = isLoad || (loaded && !isCommit) })
	})
	if err != nil {
		return err
	}
	page, err := c.NewPage(ctx)
	if err != nil {
		return err
	}
	url, main := lab.Site.Add("/form", profileForm), page.MainFrame()
	mouse := func(action driver.MouseAction, button string) driver.Mouse {
		return driver.Mouse{Action: action, At: driver.Point{120, 88}, Button: button, Count: 1}
	}
	for _, step := range []struct {
		name, want string
		work       func() (string, error)
	}{
		{"start of drover", "drover", func() (string, error) { return lab.CLI(ctx, "--version") }},
		{"navigation", "", func() (string, error) {
			return "", errors.Join(page.Navigate(ctx, url), mu.Until(ctx, func() bool { return loaded }))
		}},
		{"one evaluation", "Profile", func() (string, error) { return page.Run(ctx, main, "document.title") }},
		{"a click's three events", "", func() (string, error) {
			return "", page.Input(ctx, main, mouse(driver.Move, ""), mouse(driver.Press, "left"), mouse(driver.Release, "left"))
		}},
		{"inserted text", "", func() (string, error) { return "", page.Input(ctx, main, driver.Text("a")) }},
		{"screenshot", "PNG", func() (string, error) {
			png, err := page.Screenshot(ctx, nil)
			return string(png), err
		}},
	} {
		if err := lab.Row(step.name, lab.Runs, Contender{"floor", Timed(step.want, step.work)}); err != nil {
			return err
		}
	}
	if typed, err := page.Run(ctx, main, "document.querySelector('#nickname').value"); err != nil || typed == "" {
		return errors.Join(errors.New("the click and the text did not reach the field"), err)
	}
	return nil
}
