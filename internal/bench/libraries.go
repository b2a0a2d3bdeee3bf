package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"time"
)

// peerLibrary is a program of the peers folder, which does one job for each line that it is sent and times that itself.
type peerLibrary struct {
	name    string
	cmd     *exec.Cmd
	jobs    io.WriteCloser
	answers *json.Decoder
}

type peerLibraries []*peerLibrary

const peerSource = "internal/bench/peers"

func (all *peerLibraries) start(name string, cmd *exec.Cmd) error {
	jobs, errIn := cmd.StdinPipe()
	answers, errOut := cmd.StdoutPipe()
	err := errors.Join(errIn, errOut, cmd.Start())
	if err == nil {
		*all = append(*all, &peerLibrary{name, cmd, jobs, json.NewDecoder(answers)})
	}
	return err
}

func (all *peerLibraries) stop() (err error) {
	for _, p := range *all {
		err = errors.Join(err, p.jobs.Close(), p.cmd.Wait())
	}
	return err
}

func (p *peerLibrary) do(words ...string) (answer string, took time.Duration, err error) {
	var reply struct {
		MS              float64
		Answer, Failure string
	}
	if err := errors.Join(json.NewEncoder(p.jobs).Encode(words), p.answers.Decode(&reply)); err != nil {
		return "", 0, err
	}
	if reply.Failure != "" {
		return "", 0, errors.New(reply.Failure)
	}
	return reply.Answer, milliseconds(reply.MS), nil
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// startChromiumLibraries adds rod, chromedp and playwright-core, each with a browser of its own.
func (all *peerLibraries) startChromiumLibraries(ctx context.Context, lab *Lab) error {
	source, errSource := filepath.Abs(peerSource)
	browser, errBrowser := lab.browserScript()
	program := filepath.Join(lab.Dir, "peers")
	_, errBuild := output(exec.CommandContext(ctx, "go", "build", "-C", source, "-o", program, "."))
	if err := errors.Join(errSource, errBrowser, errBuild); err != nil {
		return err
	}
	return errors.Join(
		all.start("rod", lab.Command(ctx, program, "rod", browser)),
		all.start("chromedp", lab.Command(ctx, program, "chromedp", browser)),
		all.start("playwright", lab.Command(ctx, "node", filepath.Join(source, "playwright.cjs"), browser)))
}

// startSelenium adds Selenium's own client, with geckodriver.
func (all *peerLibraries) startSelenium(ctx context.Context, lab *Lab, firefox string) error {
	source, err := filepath.Abs(peerSource)
	geckodriver := filepath.Join(lab.Peers, "geckodriver", "bin", "geckodriver")
	return errors.Join(err, all.start("selenium-webdriver", lab.Command(ctx, "node", filepath.Join(source, "selenium.cjs"), firefox, geckodriver)))
}
