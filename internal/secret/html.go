package secret

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

var (
	unseenMarkup = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)(<script(?: [^<>]*)?>)(.*?</script>)|()(<!--.*?-->)|(<[a-zA-Z][^<> ]* [^<>]*>)()`)
	})
	quotedAttribute = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` ([^\s="]+)="([^"]+)"`) })
)

// HTML masks the credentials that a page keeps in its scripts, comments and attributes. The text that it shows is left alone.
// It takes markup as a browser writes it: each attribute in double quotes, with no angle bracket inside.
func HTML(markup string) string {
	m := new(masker)
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
	return replaceGroups(unseenMarkup(), markup, func(groups []string) string {
		tag := replaceGroups(quotedAttribute(), groups[1]+groups[5], func(attribute []string) string {
			name, value := attribute[1], html.UnescapeString(attribute[2])
			if masked := m.attribute(name, value); masked != value {
				return " " + name + `="` + escape.Replace(masked) + `"`
			}
			return attribute[0]
		})
		return tag + m.text(groups[2]+groups[4], true)
	})
}

// Attribute masks the credentials in the value of an element's attribute.
func Attribute(name, value string) string { return new(masker).attribute(name, value) }

func (m *masker) attribute(name, value string) string {
	// A short value or a selector under such a name is a setting, as in data-auth="true" or data-password-field="#pw".
	if len(value) >= minSeenLength && value[0] != '#' && m.isField(name) {
		return m.hide(value)
	}
	if name == "srcdoc" {
		return m.markup(value)
	}
	return m.text(value, true)
}

func replaceGroups(pattern *regexp.Regexp, text string, replace func(groups []string) string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string { return replace(pattern.FindStringSubmatch(match)) })
}
