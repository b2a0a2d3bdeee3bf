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
func URL(address string) string {
	if strings.Contains(address, "@") {
		if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
			if _, has := parsed.User.Password(); has {
				start := strings.Index(address, "//") + 2
				authority, _, _ := strings.Cut(address[start:], "/")
				colon, at := strings.Index(authority, ":"), strings.LastIndex(authority, "@")
				address = address[:start+colon+1] + Mask + address[start+at:]
			}
		}
	}
	start := strings.IndexAny(address, "?#")
	if start < 0 || !strings.Contains(address[start:], "=") {
		return address
	}
	var out strings.Builder
	out.WriteString(address[:start])
	for rest := address[start:]; rest != ""; {
		end := 1 + strings.IndexAny(rest[1:], "&?#")
		if end == 0 {
			end = len(rest)
		}
		out.WriteString(rest[:1] + pair(rest[1:end]))
		rest = rest[end:]
	}
	return out.String()
}

func pair(field string) string {
	key, value, _ := strings.Cut(field, "=")
	name, err := url.QueryUnescape(key)
	if err != nil {
		name = key
	}
	if value != "" && IsName(name) {
		return key + "=" + Mask
	}
	return field
}
