package webdriver

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"math"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/wire"
)

// view is the viewport's size and place in the document.
type view struct{ Width, Height, X, Y float64 }

func (p *page) view(ctx context.Context) (v view, err error) {
	value, err := p.run(ctx, p.main.id, "{Width:innerWidth,Height:innerHeight,X:scrollX,Y:scrollY}")
	if err == nil {
		err = wire.Unmarshal(value, &v)
	}
	return v, err
}

// SetViewport resizes the window by as much as the page is off, which leaves room for the toolbar.
func (p *page) SetViewport(ctx context.Context, size driver.Size) error {
	var v view
	for try := range 40 {
		var err error
		if v, err = p.view(ctx); err != nil || (int(v.Width) == size.Width && int(v.Height) == size.Height) {
			return err
		}
		// The page follows its window a moment later.
		if try%20 != 0 {
			if err := notify.Sleep(ctx, busyPause); err != nil {
				return err
			}
			continue
		}
		err = p.inFrame(ctx, p.main.id, func(*frame) error {
			var window struct {
				Width  int `json:"width"`
				Height int `json:"height"`
			}
			if err := p.session.get(ctx, "window/rect", &window); err != nil {
				return err
			}
			wanted := params{"width": window.Width + size.Width - int(v.Width), "height": window.Height + size.Height - int(v.Height)}
			return p.session.post(ctx, "window/rect", wanted, nil)
		})
		if refusedWith(err, "unsupported operation") {
			break
		} else if err != nil {
			return err
		}
	}
	return lacks("the window cannot show %dx%d, and shows %.0fx%.0f", size.Width, size.Height, v.Width, v.Height)
}

func (p *page) Screenshot(ctx context.Context, clip *driver.Clip) (shot []byte, err error) {
	if clip != nil && clip.BeyondViewport {
		return nil, lacks("this browser takes pictures only of what is on screen")
	}
	// The picture is of what was last drawn, which is some frames behind the document.
	const drawn = `new Promise(done=>{let n=4;const next=()=>n--?requestAnimationFrame(next):done();next();setTimeout(done,1000)})`
	if _, err := p.run(ctx, p.main.id, drawn); err != nil {
		return nil, err
	}
	err = p.inFrame(ctx, p.main.id, func(*frame) error { return p.session.get(ctx, "screenshot", &shot) })
	if err != nil || clip == nil {
		return shot, err
	}
	v, err := p.view(ctx)
	if err != nil {
		return nil, err
	}
	whole, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	pixels := func(length float64) int { return int(math.Round(length * float64(whole.Bounds().Dx()) / v.Width)) }
	part := image.NewNRGBA(image.Rect(0, 0, pixels(clip.Width), pixels(clip.Height)))
	draw.Draw(part, part.Rect, whole, image.Pt(pixels(clip.X-v.X), pixels(clip.Y-v.Y)), draw.Src)
	var out bytes.Buffer
	err = png.Encode(&out, part)
	return out.Bytes(), err
}
