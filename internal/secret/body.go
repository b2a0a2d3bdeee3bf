package secret

import (
	"mime"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

var partName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)[; ]name="([^"]*)"`) })

// Body masks the credentials in a body: JSON, a form of either encoding, HTML or other text. All else stays
// byte for byte, and JSON stays JSON. Scripts, styles and binary data are left as they are.
func Body(contentType, body string) string { return new(masker).body(contentType, body) }

func (m *masker) body(contentType, body string) string {
	kind, parameters, _ := mime.ParseMediaType(contentType) // without a type, the content decides
	start := strings.TrimLeft(body, " \t\r\n\ufeff")
	switch {
	case strings.HasPrefix(kind, "multipart/") && parameters["boundary"] != "":
		return m.multipart(body, "--"+parameters["boundary"])
	case isCode(kind) || (!utf8.ValidString(body) && !isTextual(kind)):
		return body
	case strings.HasPrefix(start, "{") || strings.HasPrefix(start, "["):
		return body[:len(body)-len(start)] + m.json(start)
	case kind == "application/x-www-form-urlencoded":
		return m.fields("&"+body, "&")[1:]
	case strings.HasPrefix(start, "<"):
		return m.elements(m.markup(body))
	}
	return m.text(body, false)
}

func isCode(contentType string) bool {
	return strings.HasPrefix(contentType, "text/css") || strings.Contains(contentType, "/javascript") || strings.Contains(contentType, "/x-javascript")
}

func isTextual(kind string) bool {
	return strings.HasPrefix(kind, "text/") || strings.HasSuffix(kind, "json") || strings.HasSuffix(kind, "xml") || strings.HasSuffix(kind, "urlencoded")
}

var leafElement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<([\w:.-]{3,})(?:\s[^<>]*)?>([^<]+)`) })

// elements masks the text of XML elements that have a secret's name.
func (m *masker) elements(text string) string {
	return leafElement().ReplaceAllStringFunc(text, func(match string) string {
		open := strings.IndexByte(match, '>') + 1
		if strings.TrimSpace(match[open:]) == "" || !m.isField(match[1:lengthUntil(match, " \t\r\n>")]) {
			return match
		}
		return match[:open] + m.hide(match[open:])
	})
}

func (m *masker) multipart(body, boundary string) string {
	parts := strings.Split(body, "\r\n"+boundary)
	for i, part := range parts {
		head, content, whole := strings.Cut(part, "\r\n\r\n")
		if !whole || content == "" {
			continue
		}
		if name := partName().FindStringSubmatch(head); name != nil && m.isField(name[1]) {
			content = m.hide(content)
		} else {
			content = m.body("", content)
		}
		parts[i] = head + "\r\n\r\n" + content
	}
	return strings.Join(parts, "\r\n"+boundary)
}

// json masks a series of JSON values. From where it stops being JSON, it is masked as text.
func (m *masker) json(body string) string {
	decoder := jsontext.NewDecoder(strings.NewReader(body), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var out strings.Builder
	// For each open object or array, whether all that it holds is secret.
	within := []bool{false}
	copied, settled, name, label := 0, 0, "", ""
	for {
		container, count := decoder.StackIndex(decoder.StackDepth())
		isName := container == '{' && count%2 == 0
		if isName {
			settled = int(decoder.InputOffset())
		}
		before := int(decoder.InputOffset())
		token, err := decoder.ReadToken()
		if err != nil {
			settled = max(copied, settled)
			return out.String() + body[copied:settled] + m.text(body[settled:], false)
		}
		inherited := within[len(within)-1]
		switch kind := token.Kind(); {
		case kind == '{' || kind == '[':
			// An object named "session" or "auth" holds a user's details too, so its fields are judged one by one.
			within = append(within, inherited || (m.isField(name) && (kind == '[' || IsName(name))))
			label = ""
		case kind == '}' || kind == ']':
			within, label = within[:len(within)-1], ""
		case isName:
			if name = token.String(); name == "value" && label != "" {
				name = label // as in {"name": "password", "value": "…"}
			}
			continue
		case kind == '"' || kind == '0':
			value := token.String()
			if name == "name" || name == "key" {
				label = value
			}
			if masked := m.scalar(value, inherited || m.isField(name)); masked != value {
				end := int(decoder.InputOffset())
				start := end - len(strings.TrimLeft(body[before:end], " \t\r\n:,"))
				quoted, _ := jsontext.AppendQuote(nil, masked) // it mends invalid UTF-8, and says so
				out.WriteString(body[copied:start] + string(quoted))
				copied = end
			}
			settled = int(decoder.InputOffset())
		}
		name = ""
	}
}

func (m *masker) scalar(value string, isSecret bool) string {
	switch {
	case value == "":
		return value
	case isSecret:
		return m.hide(value)
	case strings.HasPrefix(value, `{"`):
		return m.nested(value, m.json)
	}
	return m.text(value, false)
}
