package secret

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// Names that mean a credential in traffic, though not as the label of a control.
	wireName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[^a-z])(authorization|authentication|auth|bearer|cookies?|jwt|sid|sig|signature|pass|pw|verifier|assertion)[^a-z]*$|` +
			`[cx]srf|sess(ion)?[ _-]?(id|key)?[^a-z]*$|saml(request|response)`)
	})
	// Names that say "token" of a place in a list, or of a token's kind.
	harmlessName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(page|paging|pagination|next|continuation|cursor)[ _-]?token$|token[ _-]?(type|count|endpoint|url|uri)$|^access-control-`)
	})
)

// masker finds secrets by their place in a text. It serves one call.
type masker struct {
	// found, if set, is told each secret.
	found func(value string)
	// verdicts spares a long body from judging the same few names again and again.
	verdicts map[string]bool
	// depth counts the documents around the one that is being read.
	depth int
}

const maxDepth = 8

// nested masks a document that another holds as a string. Each level reads all within it again, so one too deep is masked whole.
func (m *masker) nested(document string, mask func(string) string) string {
	if m.depth == maxDepth {
		return Mask
	}
	m.depth++
	defer func() { m.depth-- }()
	return mask(document)
}

func (m *masker) hide(value string) string {
	if m.found != nil {
		m.found(value)
	}
	return Mask
}

// isField reports whether a header, or a field of a query or body, holds a credential.
func (m *masker) isField(name string) bool {
	verdict, known := m.verdicts[name]
	if known || len(name) > 200 {
		return verdict
	}
	verdict = (IsName(name) || wireName().MatchString(wordBreak().ReplaceAllString(name, "$1 $2"))) && !harmlessName().MatchString(name)
	if m.verdicts == nil {
		m.verdicts = map[string]bool{}
	}
	m.verdicts[name] = verdict
	return verdict
}

// Header masks the credentials in a header's value. Cookies keep their names, and an authorization its scheme.
func Header(name, value string) string { return new(masker).header(name, value) }

func (m *masker) header(name, value string) string {
	switch name = strings.ToLower(name); {
	case value == "":
		return value
	case name == "cookie":
		cookies := strings.Split(value, ";")
		for i, cookie := range cookies {
			cookies[i] = m.cookie(cookie)
		}
		return strings.Join(cookies, ";")
	case name == "set-cookie":
		cookie, _, _ := strings.Cut(value, ";")
		return m.cookie(cookie) + value[len(cookie):]
	case name == "location" || name == "referer" || name == ":path":
		return m.url(value)
	case name == "sec-websocket-protocol" && strings.Contains(value, ","):
		// A page cannot set a socket's headers, so a token often travels as its second protocol.
		first, rest, _ := strings.Cut(value, ",")
		return first + ", " + m.hide(strings.TrimSpace(rest))
	case m.isField(name):
		if scheme, rest, ok := strings.Cut(value, " "); ok && isScheme(scheme) {
			return scheme + " " + m.hide(rest)
		}
		return m.hide(value)
	}
	return m.text(value, false)
}

func isScheme(word string) bool {
	switch strings.ToLower(word) {
	case "basic", "bearer", "digest", "negotiate", "ntlm", "token":
		return true
	}
	return false
}

func (m *masker) cookie(cookie string) string {
	name, value, named := strings.Cut(cookie, "=")
	switch {
	case !named:
		return Mask
	case value == "":
		return cookie
	case len(value) < opaqueLength && !m.isField(strings.TrimSpace(name)):
		return name + "=" + Mask // a preference, which is no secret where else it appears
	}
	return name + "=" + m.hide(value)
}
