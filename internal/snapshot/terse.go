package snapshot

import (
	"slices"
	"strings"
	"unicode"
)

// A snapshot with more lines than this is crowded.
const crowded = 60

// Terse leaves out of a crowded snapshot what does not help to choose: the address and the hint of a control
// that its name tells apart, a link that repeats an earlier one, and a nameless container around one or two lines.
func Terse(lines []Line) []Line {
	if len(lines) <= crowded {
		return lines
	}
	type look struct{ role, name, href string }
	seen, named := map[look]bool{}, map[look]int{}
	terse := slices.DeleteFunc(slices.Clone(lines), func(l Line) bool {
		whole := look{l.Role, l.Name, l.Href}
		if seen[whole] && l.Href != "" && l.States == "" {
			return true
		}
		seen[whole] = true
		named[look{role: l.Role, name: l.Name}]++
		return false
	})
	for i := range terse {
		l := &terse[i]
		if l.Name != "" && named[look{role: l.Role, name: l.Name}] == 1 && strings.ContainsFunc(l.Name, unicode.IsLetter) {
			// That a link leaves the site is worth knowing.
			if l.Hint = ""; !strings.Contains(l.Href, "//") {
				l.Href = ""
			}
		}
	}
	for i := len(terse) - 1; i >= 0; i-- {
		end := i + 1
		for end < len(terse) && end <= i+3 && terse[end].Depth > terse[i].Depth {
			end++
		}
		if l := terse[i]; l.Kind == Container && l.Name == "" && end <= i+3 && !strings.HasSuffix(l.Role, "dialog") {
			for held := i + 1; held < end; held++ {
				terse[held].Depth--
			}
			terse = slices.Delete(terse, i, i+1)
		}
	}
	return terse
}
