// Package snapshot writes, compares and saves the outline of a page.
package snapshot

import (
	"strconv"
	"strings"

	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/textfit"
)

// The kinds of line that are not a control, heading or frame.
const (
	Container = "c"
	Text      = "t"
	Status    = "s"
)

// Line is one line of a snapshot. It comes from the page engine; see its lines.ts.
type Line struct {
	Kind     string   `json:"-"`
	ID       int      `json:"i"`
	Depth    int      `json:"-"`
	Role     string   `json:"-"`
	Name     string   `json:"-"`
	Level    int      `json:"l"`
	Href     string   `json:"-"`
	Value    string   `json:"v"`
	Options  []string `json:"p"`
	Hint     string   `json:"t"`
	States   string   `json:"s"`
	Context  string   `json:"c"`
	Rank     int      `json:"-"`
	Unshown  bool     `json:"x"`
	InShadow bool     `json:"w"`

	// Doc is the document that ID belongs to.
	Doc Document `json:"-"`
}

// Document gives refs to the elements of one document.
type Document interface {
	// Ref returns the element's ref, giving it one if it has none.
	Ref(id int) int
	// Issued returns the element's ref, or 0 if it has none.
	Issued(id int) int
}

// IsText reports whether the line is text, which has no ref.
func (l *Line) IsText() bool { return l.Kind == Text || l.Kind == Status }

// IsNode reports whether the line counts against the budget of nodes.
func (l *Line) IsNode() bool { return l.Kind == "" }

// AddState adds a word to those in parentheses.
func (l *Line) AddState(state string) {
	l.States = strings.TrimPrefix(l.States+", "+state, ", ")
}

const maxHref = 80

// write appends what follows the ref. Everything that the page wrote is quoted.
func (l *Line) write(out *strings.Builder, textLimit int) {
	add := func(parts ...string) {
		for _, part := range parts {
			out.WriteString(part)
		}
	}
	quote := func(before, text string) { add(before, `"`, textfit.InQuotes(text), `"`) }
	if l.IsText() {
		word := "text "
		if l.Kind == Status {
			word = "status "
		}
		quote(word, textfit.Cut(l.Name, textLimit))
		return
	}
	add(l.Role)
	if l.Name != "" {
		quote(" ", l.Name)
	} else if l.Kind == Container {
		add(" (container)")
	}
	if l.Level > 0 {
		add(" [level=", strconv.Itoa(l.Level), "]")
	}
	if l.Href != "" {
		quote(" href=", textfit.Cut(secret.URL(l.Href), maxHref))
	}
	if l.Value != "" {
		quote(" value=", l.Value)
	}
	for i, option := range l.Options {
		if i == 0 {
			quote(" options=", option)
		} else {
			quote(",", option)
		}
	}
	if l.States != "" {
		add(" (", l.States, ")")
	}
	if l.InShadow {
		add(" [shadow]")
	}
	if l.Hint != "" {
		add(" ", l.Hint)
	}
	if l.Context != "" {
		quote(" in ", l.Context)
	}
}

func (l *Line) writeWithRef(out *strings.Builder, textLimit int) {
	if !l.IsText() {
		out.WriteString("e" + strconv.Itoa(l.Doc.Ref(l.ID)) + ": ")
	}
	l.write(out, textLimit)
}

// Header is a snapshot's first line.
func Header(title, url string) string {
	return "page: " + textfit.Line(textfit.Cut(title, 120)) + " — " + textfit.Line(textfit.Cut(secret.URL(url), 300))
}

// Shown drops the lines that are there only for comparing, text that repeats what the line
// beside it says, and containers that hold nothing.
func Shown(lines []Line) []Line {
	says := func(i int, text string) bool {
		return i >= 0 && i < len(lines) && !lines[i].IsText() && (lines[i].Name == text || lines[i].Context == text)
	}
	shown := make([]Line, 0, len(lines))
	dropEmpty := func(depth int) {
		for n := len(shown); n > 0 && shown[n-1].Kind == Container && shown[n-1].Depth >= depth; n-- {
			shown = shown[:n-1]
		}
	}
	for i, line := range lines {
		if line.Unshown || (line.IsText() && line.Name == "") || (line.Kind == Text && (says(i-1, line.Name) || says(i+1, line.Name))) {
			continue
		}
		dropEmpty(line.Depth)
		shown = append(shown, line)
	}
	dropEmpty(0)
	return shown
}

// Render writes the lines, each after a line break. Text is cut at textLimit characters.
func Render(lines []Line, textLimit int) string {
	var out strings.Builder
	out.Grow(64 * len(lines))
	for i := range lines {
		out.WriteByte('\n')
		for range lines[i].Depth {
			out.WriteString("  ")
		}
		lines[i].writeWithRef(&out, textLimit)
	}
	return out.String()
}
