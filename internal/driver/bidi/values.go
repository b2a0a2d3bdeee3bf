package bidi

import (
	"cmp"
	"strings"

	"github.com/drover-browser/drover/internal/wire"
)

// remoteValue is a JavaScript value as the protocol describes it.
type remoteValue struct {
	Type     string   `json:"type"`
	Value    wire.Raw `json:"value"`
	SharedID string   `json:"sharedId"`
	Handle   string   `json:"handle"`
}

// text is the value of a string, and empty for any other.
func (v remoteValue) text() string { return wire.Lenient[string](v.Value) }

// argument passes the value back to the browser.
func (v remoteValue) argument() params {
	switch {
	case v.Handle != "":
		return params{"handle": v.Handle}
	case v.SharedID != "":
		return params{"sharedId": v.SharedID}
	case v.Value != nil:
		return params{"type": v.Type, "value": v.Value}
	}
	return params{"type": v.Type}
}

func stringArgument(text string) params { return params{"type": "string", "value": text} }

// spell gives a console call's arguments as a console would print them on one line.
// It fails where the browser's own text says more: an error comes without its message.
func spell(values []remoteValue) (words []string, ok bool) {
	for _, v := range values {
		if v.Type == "error" {
			return nil, false
		}
		words = append(words, v.preview(2))
	}
	return words, len(words) > 0
}

func (v remoteValue) preview(depth int) string {
	const shown = 5
	var parts []string
	switch {
	case v.Type == "node":
		return cmp.Or(wire.Lenient[struct {
			Name string `json:"localName"`
		}](v.Value).Name, v.Type)
	case v.Value == nil || depth == 0 && v.Value.Kind() == '[':
		return v.Type
	case v.Type == "array" || v.Type == "set":
		for _, item := range wire.Lenient[[]remoteValue](v.Value) {
			parts = append(parts, item.preview(depth-1))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case v.Type == "object":
		for i, entry := range wire.Lenient[[][2]wire.Raw](v.Value) {
			if i == shown {
				parts = append(parts, "…")
				break
			}
			parts = append(parts, wire.Lenient[string](entry[0])+": "+wire.Lenient[remoteValue](entry[1]).preview(depth-1))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case v.Value.Kind() == '"':
		return v.text()
	case v.Type == "number" || v.Type == "boolean":
		return string(v.Value)
	}
	return v.Type
}

// plain gives plain data as JSON. The browser describes it, because the page's own JSON.stringify may have been replaced.
func (v remoteValue) plain() []byte { return v.appendJSON(nil) }

func (v remoteValue) appendJSON(out []byte) []byte {
	switch v.Type {
	case "string", "boolean", "number":
		return append(out, v.Value...)
	case "array":
		out = append(out, '[')
		for i, item := range wire.Lenient[[]remoteValue](v.Value) {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case "object":
		out = append(out, '{')
		for i, entry := range wire.Lenient[[][2]wire.Raw](v.Value) {
			if i > 0 {
				out = append(out, ',')
			}
			out = wire.Lenient[remoteValue](entry[1]).appendJSON(append(append(out, entry[0]...), ':'))
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}
