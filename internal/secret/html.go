package secret

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

var (
	unseenStart     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<!--|<script>|<[a-zA-Z][^<> ]* [^<>]*>`) })
	quotedAttribute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` ([^\s="]+)="([^"]+)"`) })
)

// HTML masks the credentials that a page keeps in its scripts, comments and attributes. The text that it shows is left alone.
// It takes markup as a browser writes it: each attribute in double quotes, with no angle bracket inside.
func HTML(markup string) string {
	m := new(masker)
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
	maskAttribute := func(whole string) string {
		parts := quotedAttribute().FindStringSubmatch(whole)
		name, value := parts[1], html.UnescapeString(parts[2])
		if masked := m.attribute(name, value); masked != value {
			return " " + name + `="` + escape.Replace(masked) + `"`
		}
		return whole
	}
	var out strings.Builder
	// absent holds the endings that the rest is known to lack, so that it is searched for each but once.
	absent := map[string]bool{"": true}
	for at := unseenStart().FindStringIndex(markup); at != nil; at = unseenStart().FindStringIndex(markup) {
		start := markup[at[0]:at[1]]
		out.WriteString(markup[:at[0]] + quotedAttribute().ReplaceAllStringFunc(start, maskAttribute))
		markup = markup[at[1]:]
		if ending := endingOf(start); !absent[ending] {
			code, _, closed := strings.Cut(markup, ending)
			if absent[ending] = !closed; closed {
				out.WriteString(m.text(code, true))
				markup = markup[len(code):]
			}
		}
	}
	return out.String() + markup
}

// endingOf returns what ends a comment or a script, and "" for any other start.
func endingOf(start string) string {
	switch {
	case start == "<!--":
		return "-->"
	case start == "<script>" || strings.HasPrefix(start, "<script "):
		return "</script>"
	}
	return ""
}

// Attribute masks the credentials in the value of an element's attribute.
func Attribute(name, value string) string { return new(masker).attribute(name, value) }

func (m *masker) attribute(name, value string) string {
	// A short value or a selector under such a name is a setting, as in data-auth="true" or data-password-field="#pw".
	if len(value) >= minSeenLength && value[0] != '#' && m.isField(name) {
		return m.hide(value)
	}
	if name == "srcdoc" {
		return m.nested(value, m.markup)
	}
	return m.text(value, true)
}
