// Package secret decides what counts as a secret, and masks it.
package secret

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// Mask stands in for a secret value.
const Mask = "[secret]"

// NamePattern matches, without regard to case, a name or label that suggests a secret. The page
// engine uses it too, so it keeps to what Go and JavaScript both understand. It expects the
// words of a camelCase name to have been parted by spaces.
const NamePattern = `pass[ _-]?(word|wd|phrase|code)|secret|token([^a-z]|$)|credential|` +
	`(api|access|private|auth|signing)[ _-]?key|card[ _-]?(number|num|no)([^a-z]|$)|credit[ _-]?card|` +
	`(security|verification|recovery|one[ _-]?time)[ _-]?code|` +
	`(^|[^a-z])(t?otp|cvv|cvc|csc|pwd|pin|ssn)([^a-z]|$)`

var (
	namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + NamePattern) })
	wordBreak   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([a-z])([A-Z])`) })
)

// IsName reports whether a field of this name is likely to hold a secret.
func IsName(name string) bool {
	return namePattern().MatchString(wordBreak().ReplaceAllString(name, "$1 $2"))
}

// URL masks the password of an address and the secret fields of its query and fragment.
// All else stays byte for byte, so it takes relative addresses too.
func URL(address string) string { return new(masker).url(address) }

func (m *masker) url(address string) string {
	if strings.Contains(address, "@") {
		if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
			if _, has := parsed.User.Password(); has {
				start := strings.Index(address, "//") + 2
				authority, _, _ := strings.Cut(address[start:], "/")
				colon, at := strings.Index(authority, ":"), strings.LastIndex(authority, "@")
				address = address[:start+colon+1] + m.hide(address[start+colon+1:start+at]) + address[start+at:]
			}
		}
	}
	start := strings.IndexAny(address, "?#")
	if start < 0 || !strings.Contains(address[start:], "=") {
		return address
	}
	return address[:start] + m.fields(address[start:], "&?#")
}

// fields masks the fields of a query or form, each of which follows one of the separators.
func (m *masker) fields(rest, separators string) string {
	return replaceFields(rest, separators, m.pair)
}

func replaceFields(rest, separators string, replace func(field string) string) string {
	var out strings.Builder
	for rest != "" {
		end := 1 + lengthUntil(rest[1:], separators)
		out.WriteString(rest[:1] + replace(rest[1:end]))
		rest = rest[end:]
	}
	return out.String()
}

func (m *masker) pair(field string) string {
	key, value, _ := strings.Cut(field, "=")
	name, err := url.QueryUnescape(key)
	if err != nil {
		name = key
	}
	if value != "" && (m.isField(name) || isOpaqueField(name, value)) {
		return key + "=" + m.hide(value)
	}
	// A value may be an address, or JSON, with secrets of its own.
	if inner, err := url.QueryUnescape(value); err == nil && (strings.ContainsAny(inner, "=:") || strings.HasPrefix(inner, "eyJ")) {
		if masked := m.body("", inner); masked != inner {
			return key + "=" + strings.ReplaceAll(url.QueryEscape(masked), url.QueryEscape(Mask), Mask)
		}
	}
	return field
}

// isOpaqueField reports a field whose name means a credential only when its value looks like one.
func isOpaqueField(name, value string) bool {
	return (name == "key" || name == "code" || name == "ticket") && len(value) >= opaqueLength
}
