// Command peers runs the five-step form flow with rod or chromedp, once for each line of its input, and prints
// what the page then says. It is a module of its own, so that drover does not depend on them.
//
//	peers rod|chromedp BROWSER URL
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/chromedp/chromedp"
	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
)

func main() {
	start := map[string]func(browser, url string) (func() string, func()){"rod": withRod, "chromedp": withChromedp}[os.Args[1]]
	flow, stop := start(os.Args[2], os.Args[3])
	defer stop()
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		fmt.Println(flow())
	}
}

func withRod(path, url string) (func() string, func()) {
	launched := launcher.New().Bin(path).Leakless(false)
	browser := rod.New().ControlURL(launched.MustLaunch()).MustConnect()
	page := browser.MustPage()
	return func() string {
			page.MustNavigate(url).MustWaitLoad()
			page.MustElement("#nickname").MustInput("ada")
			page.MustElement("#news").MustClick()
			page.MustElement("#plan").MustSelect("Pro")
			page.MustElement("#save").MustClick()
			return page.MustElement("#said").MustText()
		}, func() {
			browser.MustClose()
			launched.Cleanup()
		}
}

func withChromedp(path, url string) (func() string, func()) {
	allocator, end := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path))...)
	ctx, closeTab := chromedp.NewContext(allocator)
	return func() string {
			err := chromedp.Do(ctx, chromedp.Navigate(url), chromedp.SendKeys(chromedp.CSS("#nickname"), "ada"), chromedp.Click(chromedp.CSS("#news")),
				chromedp.SetValue(chromedp.CSS("#plan"), "pro"), chromedp.Click(chromedp.CSS("#save")))
			if err != nil {
				log.Panic(err)
			}
			said, err := chromedp.Run(ctx, chromedp.Text(chromedp.CSS("#said")))
			if err != nil {
				log.Panic(err)
			}
			return said
		}, func() {
			closeTab()
			end()
		}
}
