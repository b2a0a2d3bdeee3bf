package driver

import "context"

// Paper is how to print. Lengths are in inches.
type Paper struct {
	Width, Height, Margin float64
	Landscape, Background bool
	// PageDecides lets a size in the page's style sheet win.
	PageDecides bool
}

// Printer is a [Page] that can print to PDF.
type Printer interface {
	PDF(ctx context.Context, paper Paper) ([]byte, error)
}
