package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/drover-browser/drover"
)

func init() {
	register("library", "the five-step form flow through the library, beside rod, chromedp and playwright-core", raceLibraries)
}

const flowAnswer = "saved ada true pro"

func formFlow(ctx context.Context, page *drover.Page, url string) (string, error) {
	_, err := page.Go(ctx, url)
	if err = errors.Join(err, page.Find("#nickname").Fill(ctx, "ada"), page.Find("#news").Check(ctx),
		page.Find("#plan").Select(ctx, "pro"), page.Find("#save").Click(ctx)); err != nil {
		return "", err
	}
	return page.Find("#said").InnerText(ctx)
}

// flowServer starts a program that runs the flow for each line that it is sent. stop ends it.
func flowServer(name string, cmd *exec.Cmd) (c Contender, stop func() error, err error) {
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return c, nil, err
	}
	answers := bufio.NewReader(out)
	return Contender{name, Timed(flowAnswer, func() (string, error) {
		if _, err := fmt.Fprintln(in); err != nil {
			return "", err
		}
		return answers.ReadString('\n')
	})}, func() error { return errors.Join(in.Close(), cmd.Wait()) }, nil
}

func raceLibraries(ctx context.Context, lab *Lab) (err error) {
	source, errSource := filepath.Abs("internal/bench/peers")
	wrapper, errWrapper := lab.browserScript()
	peers := filepath.Join(lab.Dir, "peers")
	_, errBuild := output(exec.CommandContext(ctx, "go", "build", "-C", source, "-o", peers, "."))
	if err := errors.Join(errSource, errWrapper, errBuild); err != nil {
		return err
	}
	url := lab.Site.Add("/form", profileForm)
	browser, page, err := lab.NewPage(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, browser.Close(ctx)) }()
	all := []Contender{{"drover", Timed(flowAnswer, func() (string, error) { return formFlow(ctx, page, url) })}}
	for _, peer := range [][3]string{{"rod", peers, "rod"}, {"chromedp", peers, "chromedp"}, {"playwright", "node", filepath.Join(source, "playwright.cjs")}} {
		c, stop, starting := flowServer(peer[0], lab.Command(ctx, peer[1], peer[2], wrapper, url))
		if starting != nil {
			return starting
		}
		defer func() { err = errors.Join(err, stop()) }()
		all = append(all, c)
	}
	return lab.Row("five-step flow", lab.Runs, all...)
}
