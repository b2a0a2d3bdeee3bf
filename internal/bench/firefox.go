package main

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func init() {
	register("firefox", "the five-step form flow on Firefox, beside selenium-webdriver with geckodriver", firefoxFlow)
}

//go:embed selenium.cjs
var seleniumFlow string

const (
	smallForm = `<title>Order</title><form onsubmit="document.title = [...new FormData(this).values()].join(); return false">
		<label>Name <input id=who name=who></label> <label><input id=gift name=gift type=checkbox> Gift</label>
		<label>Size <select id=size name=size><option>small<option>large</select></label> <button id=send>Send</button></form>`
	smallFormSent = "Ada Lovelace,on,large"
)

// firefoxFlow times each library from within its own process, in a browser that is running. The answer is read afterwards.
func firefoxFlow(ctx context.Context, lab *Lab) (err error) {
	address := lab.Site.Add("/order", smallForm)
	browser, page, err := launchPage(ctx, drover.LaunchOptions{Browser: "firefox", Args: []string{testbed.LoopbackOnly}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, browser.Close(ctx)) }()
	own := func() (time.Duration, error) {
		start := time.Now()
		_, err := page.Go(ctx, address)
		err = cmp.Or(err, page.Find("#who").Fill(ctx, "Ada Lovelace"), page.Find("#gift").Check(ctx), page.Find("#size").Select(ctx, "large"), page.Find("#send").Click(ctx))
		took := time.Since(start)
		return took, cmp.Or(err, page.ExpectTitle(ctx, drover.Exactly(smallFormSent)))
	}

	peer := lab.Command(ctx, "node", "-e", seleniumFlow, browser.Info().Path, filepath.Join(lab.Peers, "geckodriver", "bin", "geckodriver"))
	peer.Stderr = os.Stderr
	asks, errIn := peer.StdinPipe()
	output, errOut := peer.StdoutPipe()
	if err := cmp.Or(errIn, errOut, peer.Start()); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, asks.Close(), peer.Wait()) }()
	answers := bufio.NewReader(output)
	selenium := func() (time.Duration, error) {
		_, errAsk := fmt.Fprintln(asks, address)
		line, err := answers.ReadString('\n')
		took, title, _ := strings.Cut(strings.TrimSpace(line), " ")
		if title != smallFormSent {
			return 0, cmp.Or(errAsk, err, fmt.Errorf("wrong answer: %q", line))
		}
		return time.ParseDuration(took)
	}
	return lab.Row("five-step form flow", lab.Runs, Contender{"drover", own}, Contender{"selenium-webdriver", selenium})
}
