package command

import (
	"context"

	"github.com/drover-browser/drover"
)

// Pick is the flag of every command that takes a target.
type Pick struct {
	Nth *int `flag:"nth" help:"take this match, from 0"`
}

// In returns the locator of a target. An empty one is the whole page.
func (p Pick) In(page *drover.Page, target Target) drover.Locator {
	if target == "" {
		return page.Root()
	}
	if p.Nth == nil {
		return page.Find(string(target))
	}
	return page.Find(string(target)).Nth(*p.Nth)
}

// Element is the arguments of a command about one target.
type Element struct {
	Target Target `arg:"target" help:"a ref or a selector"`
	Pick
}

// Locate returns the target's locator.
func (e *Element) Locate(page *drover.Page) drover.Locator { return e.In(page, e.Target) }

// Region is the arguments of a command about a target, or else the whole page.
type Region struct {
	Target Target `arg:"target?" help:"a ref or a selector; the whole page by default"`
	Pick
}

// Locate returns the target's locator.
func (r *Region) Locate(page *drover.Page) drover.Locator { return r.In(page, r.Target) }

// OnElement adapts a handler that works on the command's target.
func OnElement[A any, P interface {
	*A
	Locate(*drover.Page) drover.Locator
}](run func(context.Context, *Env, drover.Locator, *A) (*Result, error)) func(context.Context, *Env, *A) (*Result, error) {
	return OnPage(func(ctx context.Context, env *Env, page *drover.Page, args *A) (*Result, error) {
		return run(ctx, env, P(args).Locate(page), args)
	})
}

// simply adapts a method of a locator that takes nothing and gives nothing.
func simply(method func(drover.Locator, context.Context) error) func(context.Context, *Env, *Element) (*Result, error) {
	return OnElement(func(ctx context.Context, _ *Env, l drover.Locator, _ *Element) (*Result, error) {
		return nil, method(l, ctx)
	})
}

// None is the arguments of a command that has none.
type None struct{}
