// Package textfit makes text from users and pages fit for a line of output.
package textfit

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Cut shortens text to at most n characters, the last of them an ellipsis.
func Cut(text string, n int) string {
	if len(text) <= n {
		return text
	}
	count, keep := 0, 0
	for i := range text {
		if count == n-1 {
			keep = i
		}
		if count++; count > n {
			return text[:keep] + "…"
		}
	}
	return text
}

// unsafe reports characters that can end a line, drive a terminal or reorder what is shown.
func unsafe(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || (r >= '\u202a' && r <= '\u202e') || (r >= '\u2066' && r <= '\u2069')
}

func escape(text string, escaped func(rune) bool) string {
	if !strings.ContainsFunc(text, escaped) && utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case !escaped(r):
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// Quote puts text in double quotes, so that it cannot end the line or the quotation.
func Quote(text string) string { return `"` + InQuotes(text) + `"` }

// InQuotes is [Quote] without the quotation marks.
func InQuotes(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return escape(text, func(r rune) bool { return r == '"' || r == '\\' || unsafe(r) })
		}
	}
	return text
}

// Line escapes what would end a line or drive a terminal.
func Line(text string) string { return escape(text, unsafe) }

// Lines escapes what would drive a terminal, and keeps line breaks and tabs.
func Lines(text string) string {
	return escape(text, func(r rune) bool { return r != '\n' && r != '\t' && unsafe(r) })
}

// Nearest returns the known word that given is most likely a slip for, or "".
func Nearest(given string, known []string) string {
	if len(given) > 64 {
		return ""
	}
	best, least := "", 1+max(1, min(2, len(given)/2))
	for _, word := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(given), strings.ToLower(word)); d < least {
			best, least = word, d
		}
	}
	return best
}

// Suggest gives "; did you mean X?" for the nearest known word, or "".
func Suggest(given string, known []string) string {
	if word := Nearest(given, known); word != "" {
		return "; did you mean " + word + "?"
	}
	return ""
}
