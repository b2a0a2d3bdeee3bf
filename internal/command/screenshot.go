package command

import (
	"cmp"
	"context"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/files"
)

type screenshotArgs struct {
	Output   OutputPath `flag:"output" short:"o" value:"FILE" help:"where to save it; .drover/screenshots/screenshot-SESSION.png by default"`
	FullPage bool       `flag:"full-page" help:"the whole page, not only the viewport"`
	Selector Target     `flag:"selector" value:"TARGET" help:"one element only"`
	Refs     bool       `flag:"refs" help:"draw each control's ref on the picture"`
	Pick
}

func (a *screenshotArgs) Prepare(*Caller) error {
	if a.FullPage && a.Selector != "" {
		return usage("--full-page and --selector cannot both be given")
	}
	return nil
}

func screenshotCommand() *Command {
	return Define(Spec{Name: "screenshot", Summary: "Save a PNG of the page or an element.", Examples: []string{"screenshot", "screenshot --refs", "screenshot --full-page -o page.png"}},
		OnPage(func(ctx context.Context, env *Env, page *drover.Page, a *screenshotArgs) (*Result, error) {
			take := page.Screenshot
			if a.FullPage {
				take = page.FullScreenshot
			} else if a.Selector != "" {
				take = a.In(page, a.Selector).Screenshot
			}
			if a.Refs {
				ctx = drover.WithRefLabels(ctx)
			}
			png, err := take(ctx)
			if err != nil {
				return nil, err
			}
			path := cmp.Or(string(a.Output), env.Sessions.Path("screenshots", "screenshot-"+env.Session.Name+".png"))
			return NewResult().Body("path", path), files.Write(path, png, 0o666)
		}))
}
