package traffic

import (
	"bytes"
	"html"
	"regexp"
	"sync"

	"github.com/drover-browser/drover/internal/wire"
)

var jsonEscapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\\(u[0-9a-fA-F]{4}|["\\/bfnrt]))+`) })

// Unescape resolves the escapes of JSON and HTML, so that text which a page shows can be found in what it came from.
func Unescape(body []byte) []byte {
	body = jsonEscapes().ReplaceAllFunc(body, func(run []byte) []byte {
		var text string
		_ = wire.Unmarshal([]byte(`"`+string(run)+`"`), &text) // the pattern admits only what decodes
		return []byte(text)
	})
	if bytes.IndexByte(body, '&') < 0 {
		return body
	}
	return []byte(html.UnescapeString(string(body)))
}
