package drover

import (
	"context"
	"time"

	"github.com/drover-browser/drover/internal/driver"
)

// Chromium repeats or blanks what lies beyond this many pixels of a very large picture.
const maxPicturePixels = 200_000_000

// Screenshot returns a PNG of the viewport.
func (p *Page) Screenshot(ctx context.Context) ([]byte, error) {
	return p.shoot(ctx, "screenshot", func(*operation) (*driver.Clip, error) { return nil, nil })
}

// FullScreenshot returns a PNG of the whole page.
func (p *Page) FullScreenshot(ctx context.Context) ([]byte, error) {
	return p.shoot(ctx, "screenshot", func(op *operation) (*driver.Clip, error) {
		var size pageMetrics
		_, err := op.poll(p.Root(), "metrics", nil, &size)
		return size.clip(Box{X: -size.ScrollX, Y: -size.ScrollY, Width: size.PageWidth, Height: size.PageHeight}), err
	})
}

// Screenshot scrolls the element into view and returns a PNG of it.
func (l Locator) Screenshot(ctx context.Context) ([]byte, error) {
	return l.page.shoot(ctx, l.named("screenshot"), func(op *operation) (*driver.Clip, error) {
		box, err := op.box(l, true)
		if err != nil {
			return nil, err
		}
		var size pageMetrics
		_, err = op.poll(l.page.Root(), "metrics", nil, &size)
		return size.clip(box), err
	})
}

func (m pageMetrics) clip(box Box) *driver.Clip {
	return &driver.Clip{
		Rect:           driver.Rect{X: box.X + m.ScrollX, Y: box.Y + m.ScrollY, Width: max(1, box.Width), Height: max(1, box.Height)},
		BeyondViewport: box.X < 0 || box.Y < 0 || box.X+box.Width > m.Width || box.Y+box.Height > m.Height,
	}
}

func (p *Page) shoot(ctx context.Context, name string, choose func(*operation) (*driver.Clip, error)) (png []byte, err error) {
	err = p.do(ctx, name, func(op *operation) error {
		clip, err := choose(op)
		if err != nil {
			return err
		}
		if clip != nil && clip.Width*clip.Height > maxPicturePixels {
			return Errorf(Limit, "a picture of %.0fx%.0f is past the limit of %d million pixels", clip.Width, clip.Height, maxPicturePixels/1_000_000).
				WithHint("take it of one part, with --selector")
		}
		if clip != nil && clip.BeyondViewport {
			op.allow(max(op.settings.LoadTimeout, time.Until(op.deadline)))
		}
		remove, err := op.labelRefs(clip)
		defer remove()
		if err != nil {
			return err
		}
		return op.retry(func() (err error) {
			png, err = p.driver.Screenshot(op.ctx, clip)
			return err
		})
	})
	return png, err
}
