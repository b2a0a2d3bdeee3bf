package secret

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

var tagAttribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s"'<>=/]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?`)
})

// span is a part of a text.
type span struct{ from, to int }

// tag is a start or end tag in served markup. The name of an end tag begins with a slash.
type tag struct {
	span
	name string
}

// tagsOf finds what looks like a tag, also in scripts and comments, where templates are kept.
// An HTML tokenizer would pass over those, and does not say where a value stands, so the rest could not be kept byte for byte.
func tagsOf(text string) (tags []tag) {
	for at := 0; ; {
		at += lengthUntil(text[at:], "<")
		if at+2 >= len(text) {
			return tags
		}
		end := at + 2 + lengthUntil(text[at+2:], " \t\r\n\f/<>")
		name := text[at+1 : end]
		if first := name[0] | 0x20; name[0] != '/' && (first < 'a' || first > 'z') {
			at++
			continue
		}
		for end += lengthUntil(text[end:], "<>="); end < len(text) && text[end] == '='; end += lengthUntil(text[end:], "<>=") {
			if end++; end < len(text) && (text[end] == '"' || text[end] == '\'') {
				end += 1 + max(0, strings.IndexByte(text[end+1:], text[end]))
			}
		}
		if end < len(text) && text[end] == '>' {
			tags = append(tags, tag{span{at, end + 1}, strings.ToLower(name)})
		}
		at = end
	}
}

// attribute is where one stands in a text, and its value within that.
type attribute struct{ whole, value span }

// served is markup as a server sent it, with the masked copy so far.
type served struct {
	*masker
	source string
	tags   []tag
	// labelled holds the ids that a secret's label is for, and wrapped the end of the latest such label.
	labelled map[string]bool
	wrapped  int
	out      strings.Builder
	copied   int
}

// markup masks what secret fields and meta tags hold, and what scripts assign to secret names.
func (m *masker) markup(text string) string {
	s := &served{masker: m, source: text, tags: tagsOf(text), labelled: map[string]bool{}}
	for i, t := range s.tags {
		if t.name == "label" && s.secretLabelEnd(i) > 0 {
			if id := s.at(s.attributes(t)["for"].value); id != "" {
				s.labelled[id] = true
			}
		}
	}
	for i := 0; i < len(s.tags); i++ {
		i = s.maskElement(i)
	}
	return m.text(s.out.String()+text[s.copied:], true)
}

func (s *served) at(part span) string { return s.source[part.from:part.to] }

func (s *served) replace(part span, with string) {
	if part.from < part.to {
		s.out.WriteString(s.source[s.copied:part.from] + with)
		s.copied = part.to
	}
}

func (s *served) attributes(t tag) map[string]attribute {
	found, start := map[string]attribute{}, t.from+1+lengthUntil(s.at(t.span)[1:], " \t\r\n\f>")
	for _, at := range tagAttribute().FindAllStringSubmatchIndex(s.source[start:t.to], -1) {
		value := span{start + max(0, at[4], at[6], at[8]), start + max(0, at[5], at[7], at[9])}
		found[strings.ToLower(s.source[start+at[2]:start+at[3]])] = attribute{span{start + at[0], start + at[1]}, value}
	}
	return found
}

// secretLabelEnd returns where the label at a tag ends if its words suggest a secret, and otherwise 0.
func (s *served) secretLabelEnd(i int) int {
	var words strings.Builder
	for ; i+1 < len(s.tags) && s.tags[i].name != "/label" && s.tags[i+1].name != "label"; i++ {
		if name := s.tags[i].name; name != "textarea" && name != "option" {
			words.WriteString(s.at(span{s.tags[i].to, s.tags[i+1].from}))
		}
	}
	if s.tags[i].name == "/label" && IsName(words.String()) {
		return s.tags[i].to
	}
	return 0
}

func (s *served) isSecret(t tag, has map[string]attribute) bool {
	for _, name := range []string{"name", "id", "type", "autocomplete", "placeholder", "aria-label"} {
		if s.isField(s.at(has[name].value)) {
			return true
		}
	}
	return t.from < s.wrapped || s.labelled[s.at(has["id"].value)] || strings.Contains(s.at(has["autocomplete"].value), "cc-")
}

// maskElement masks the element that starts at a tag, and returns the last tag that it has dealt with.
func (s *served) maskElement(i int) int {
	t := s.tags[i]
	switch t.name {
	case "label":
		s.wrapped = s.secretLabelEnd(i)
	case "input", "meta":
		s.maskValue(t)
	case "iframe":
		inner := s.attributes(t)["srcdoc"].value
		if plain := html.UnescapeString(s.at(inner)); plain != "" {
			if masked := s.nested(plain, s.markup); masked != plain {
				s.replace(inner, html.EscapeString(masked))
			}
		}
	case "select":
		if s.isSecret(t, s.attributes(t)) {
			for ; i+1 < len(s.tags) && s.tags[i].name != "/select"; i++ {
				if s.tags[i+1].name == "option" {
					s.replace(s.attributes(s.tags[i+1])["selected"].whole, "")
				}
			}
		}
	default:
		if lower := strings.ToLower(s.at(t.span)); (t.name == "textarea" || strings.Contains(lower, "contenteditable") || strings.Contains(lower, "textbox")) && s.hasSecretContent(t) {
			return s.maskContent(i)
		}
	}
	return i
}

func (s *served) hasSecretContent(t tag) bool {
	has := s.attributes(t)
	editable, marked := has["contenteditable"]
	return (t.name == "textarea" || (marked && s.at(editable.value) != "false") || s.at(has["role"].value) == "textbox") && s.isSecret(t, has)
}

func (s *served) maskValue(t tag) {
	has := s.attributes(t)
	value, kind := has["value"].value, strings.ToLower(s.at(has["type"].value))
	if t.name == "meta" {
		value = has["content"].value
	}
	switch {
	case value.from == value.to:
	case s.isSecret(t, has):
		s.replace(value, s.hide(s.at(value)))
	case kind == "hidden": // often just an id, which is no secret where else it appears
		s.replace(value, Mask)
	}
}

// maskContent masks up to the element's end tag, or to the end of markup that was cut short.
func (s *served) maskContent(i int) int {
	start, depth := s.tags[i], 1
	content := span{start.to, len(s.source)}
	for depth > 0 && i+1 < len(s.tags) {
		switch i++; s.tags[i].name {
		case start.name:
			depth++
		case "/" + start.name:
			if depth--; depth == 0 {
				content.to = s.tags[i].from
			}
		}
	}
	if held := strings.TrimSpace(s.at(content)); held != "" {
		s.replace(content, s.hide(held))
	}
	return i
}
