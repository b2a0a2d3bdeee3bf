package secret

import (
	"net/url"
	"slices"
	"strings"
)

// MarkdownLinks masks the credentials in the links of a Markdown text.
func MarkdownLinks(markdown string) string {
	const opening = "](http"
	parts := strings.Split(markdown, opening)
	for i := 1; i < len(parts); i++ {
		address, _, _ := strings.Cut(parts[i], ")")
		parts[i] = strings.TrimPrefix(URL("http"+address), "http") + parts[i][len(address):]
	}
	return strings.Join(parts, opening)
}

// AddressIn takes whatever may be a token of a remote browser's address out of a server's or a library's words.
func AddressIn(text string, address *url.URL) string {
	password, _ := address.User.Password()
	parts := []string{address.User.String(), address.RawQuery, password, address.User.Username()}
	for _, values := range address.Query() {
		parts = append(parts, values...)
	}
	for segment := range strings.SplitSeq(address.Path, "/") {
		if !slices.Contains([]string{"session", "devtools", "browser"}, segment) {
			parts = append(parts, segment)
		}
	}
	for _, part := range parts {
		if len(part) >= 4 {
			text = strings.NewReplacer(part, Mask, url.QueryEscape(part), Mask).Replace(text)
		}
	}
	return text
}
