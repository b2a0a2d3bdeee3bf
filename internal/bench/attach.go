package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/testbed"
)

func init() {
	register("attach", "attach and pages in a person's headed Chromium with 30 tabs, 10 of them discarded (needs Xvfb and xdotool)", attachToAPerson)
}

func attachToAPerson(ctx context.Context, lab *Lab) (err error) {
	person, err := testbed.NewPerson(ctx, lab.Site, 29)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, person.Close()) }()
	run := func(args ...string) (string, error) {
		cmd := lab.Command(ctx, lab.Drover, args...)
		cmd.Env = append(cmd.Env, "HOME="+person.Home, "XDG_CONFIG_HOME=", "DROVER_OUTPUT=json")
		return output(cmd)
	}
	// The person's time is not drover's, so the prompt is answered between two calls.
	approve := func() error {
		if out, _ := run("attach", "--timeout", "1"); !strings.Contains(out, "waiting-for-approval") {
			return fmt.Errorf("no prompt: %s", out)
		}
		return person.Answer(ctx, true)
	}
	discard := []string{"eval", testbed.PutToSleep, `"discard"`}
	for i := 1; i <= 10; i++ {
		discard = append(discard, fmt.Sprintf(`"Tab %d"`, i))
	}
	if err := approve(); err != nil {
		return err
	}
	for _, args := range [][]string{{"attach"}, {"go", "chrome://discards"}, discard, {"page", "close", "30"}} {
		if _, err := run(args...); err != nil {
			return err
		}
	}
	attach := Timed(`"tabs":30`, func() (string, error) { return run("attach") })
	err = lab.Row("attach, cold daemon", min(lab.Runs, 5), Contender{"drover", func() (time.Duration, error) {
		if _, err := run("daemon", "stop"); err != nil {
			return 0, err
		}
		// Both calls count: the one that starts the daemon and dials, and the one after the approval.
		asking, err := Timed("waiting-for-approval", func() (string, error) { out, _ := run("attach", "--timeout", "1"); return out, nil })()
		if err = errors.Join(err, person.Answer(ctx, true)); err != nil {
			return 0, err
		}
		took, err := attach()
		return asking + took, err
	}})
	if err == nil {
		err = lab.Row("pages", lab.Runs, Contender{"drover", Timed("Tab 29", func() (string, error) { return run("pages") })})
	}
	return err
}
