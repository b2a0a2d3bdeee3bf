package drover

import (
	"cmp"
	"context"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
)

// PDFOptions say how to print.
type PDFOptions struct {
	// Paper is a3, a4, a5, letter or legal. By default the page's style sheet decides, and failing that it is letter.
	Paper     string
	Landscape bool
	// NoBackground leaves out background colours and images.
	NoBackground bool
}

// PDF prints the page, with its styles for print.
func (p *Page) PDF(ctx context.Context, options PDFOptions) (pdf []byte, err error) {
	err = p.do(ctx, "pdf", func(op *operation) (err error) {
		inches, known := map[string][2]float64{
			"a3": {11.69, 16.54}, "a4": {8.27, 11.69}, "a5": {5.83, 8.27}, "letter": {8.5, 11}, "legal": {8.5, 14},
		}[strings.ToLower(cmp.Or(options.Paper, "letter"))]
		if !known {
			return Errorf(InvalidArgument, "there is no paper %q", options.Paper).WithHint("it is a3, a4, a5, letter or legal")
		}
		printer, ok := p.driver.(driver.Printer)
		if !ok {
			return unsupported("print to PDF")
		}
		op.allow(max(op.settings.Timeout, op.settings.LoadTimeout))
		pdf, err = printer.PDF(op.ctx, driver.Paper{
			Width: inches[0], Height: inches[1], Margin: 0.4, Landscape: options.Landscape, Background: !options.NoBackground,
			PageDecides: options.Paper == "" && !options.Landscape,
		})
		return err
	})
	return pdf, err
}
