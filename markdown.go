package drover

import (
	"context"

	"github.com/drover-browser/drover/internal/secret"
)

// MarkdownOptions say what to convert.
type MarkdownOptions struct {
	Span
	// Main keeps the main landmark or the article, without navigation, sidebars, and the page's header and footer.
	Main bool
}

// ReadMarkdown returns the first match as Markdown, with tables, code and absolute links. It is what is rendered,
// shadow roots included. Secret fields are always masked, and credentials in links unless revealed.
func (l Locator) ReadMarkdown(ctx context.Context, options MarkdownOptions, how ...ReadOption) (markdown Excerpt, err error) {
	with := options.args()
	with["main"] = options.Main
	if err = l.read(ctx, "md", "markdown", with, &markdown); !reveals(how) {
		markdown.Text = secret.MarkdownLinks(markdown.Text)
	}
	return markdown, err
}
