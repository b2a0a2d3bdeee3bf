package snapshot

import (
	"slices"
	"strings"
	"unicode"
)

// A snapshot with more lines than this is crowded.
const crowded = 60

// Terse leaves out of a crowded snapshot what does not help to choose: the address and the hint of a control
// that its name tells apart, a link that repeats the line before, and a nameless container around one or two lines.
func Terse(lines []Line) []Line {
	if len(lines) <= crowded {
		return lines
	}
	type look struct{ role, name string }
	terse := slices.CompactFunc(slices.Clone(lines), func(a, b Line) bool { return a.Href != "" && a.Href == b.Href && a.Name == b.Name })
	// Links of one name to one address count as one.
	named, address := map[look]int{}, map[look]string{}
	for _, l := range terse {
		if key := (look{l.Role, l.Name}); l.Href == "" || address[key] != l.Href {
			named[key], address[key] = named[key]+1, l.Href
		}
	}
	for i := range terse {
		l := &terse[i]
		if l.Name != "" && named[look{l.Role, l.Name}] == 1 && strings.ContainsFunc(l.Name, unicode.IsLetter) {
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

// fitBytes is about the size of a default snapshot's lines past which no more of what is off screen is added.
const fitBytes = 2650

// Fit drops the least important lines of a snapshot that is over its budget anyway, until it is small.
// It keeps the first nodes that are on screen, and returns how many nodes remain of those that there were.
func Fit(lines []Line, onScreen, nodes int) ([]Line, int) {
	const refBytes = len("\ne123: ")
	sizes, total := make([]int, nodes+1), 0
	for i := range lines {
		var out strings.Builder
		lines[i].write(&out, maxDeltaText)
		size := out.Len() + 2*lines[i].Depth + refBytes
		sizes[min(lines[i].Rank, nodes)] += size
		total += size
	}
	for ; total > fitBytes && nodes > max(onScreen, crowded/2); nodes-- {
		total -= sizes[nodes]
	}
	return Shown(slices.DeleteFunc(lines, func(l Line) bool { return l.Rank > nodes })), nodes
}
