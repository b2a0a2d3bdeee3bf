package drover

import "context"

// MarkdownOptions say what to convert.
type MarkdownOptions struct {
	Span
	// Main keeps the main landmark or the article, without navigation, sidebars, and the page's header and footer.
	Main bool
}

// ReadMarkdown returns the first match as Markdown, with tables, code and absolute links.
// It is what is rendered, shadow roots included and secrets masked.
func (l Locator) ReadMarkdown(ctx context.Context, options MarkdownOptions) (markdown Excerpt, err error) {
	with := options.args()
	with["main"] = options.Main
	err = l.read(ctx, "md", "markdown", with, &markdown)
	return markdown, err
}
