// Package picture compares screenshots.
package picture

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
)

// MaxPixels bounds what is compared, at four bytes for each in three pictures.
const MaxPixels = 50_000_000

// ErrTooLarge is a picture past [MaxPixels].
var ErrTooLarge = errors.New("the picture is past the limit of 50 million pixels")

// Decode reads a PNG.
func Decode(data []byte) (*image.RGBA, error) {
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	} else if int64(size.Width)*int64(size.Height) > MaxPixels {
		return nil, ErrTooLarge
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if rgba, is := decoded.(*image.RGBA); is || err != nil {
		return rgba, err
	}
	rgba := image.NewRGBA(decoded.Bounds())
	draw.Draw(rgba, rgba.Rect, decoded, image.Point{}, draw.Src)
	return rgba, nil
}

// Encode writes a PNG.
func Encode(picture image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // a buffer takes all, and no screenshot is empty
	return out.Bytes()
}

// Cover paints over an area, in a colour that pages do not use.
func Cover(picture *image.RGBA, area image.Rectangle) {
	draw.Draw(picture, area, image.NewUniform(color.RGBA{R: 255, B: 255, A: 255}), image.Point{}, draw.Src)
}

// Two draws of one page can differ by this much in a channel, from rounding.
const noise = 4

// Difference is where two pictures differ.
type Difference struct {
	Pixels int
	// Area holds them all.
	Area image.Rectangle
	// Picture shows them in red on a faded copy.
	Picture *image.RGBA
}

// Compare finds the pixels that differ. Those that only one of the pictures has differ too.
func Compare(expected, actual *image.RGBA) Difference {
	both, either := expected.Rect.Intersect(actual.Rect), expected.Rect.Union(actual.Rect)
	d := Difference{Picture: image.NewRGBA(either)}
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= noise }
	for y := range either.Max.Y {
		for x := range either.Max.X {
			a, b := expected.RGBAAt(x, y), actual.RGBAAt(x, y)
			if image.Pt(x, y).In(both) && near(a.R, b.R) && near(a.G, b.G) && near(a.B, b.B) && near(a.A, b.A) {
				faded := uint8(204 + (int(a.R)+int(a.G)+int(a.B))/15)
				d.Picture.SetRGBA(x, y, color.RGBA{R: faded, G: faded, B: faded, A: 255})
				continue
			}
			d.Picture.SetRGBA(x, y, color.RGBA{R: 255, A: 255})
			d.Pixels, d.Area = d.Pixels+1, d.Area.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	return d
}
