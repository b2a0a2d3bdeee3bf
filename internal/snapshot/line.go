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
	content
	ID      int    `json:"i"`
	Depth   int    `json:"-"`
	Hint    string `json:"t"`
	Tooltip string `json:"u"`
	Context string `json:"c"`
	// Rank is the line's place in the order of importance. In the outline for a delta it is 0, or one of the ranks below.
	Rank    int  `json:"-"`
	Unshown bool `json:"x"`
	// Ticking is set when the element was changing by itself before the last input.
	Ticking bool `json:"z"`

	// Doc is the document that ID belongs to.
	Doc Document `json:"-"`
}

// The ranks of lines in the outline for a delta. One that the engine found unchanged has no context.
const (
	rankOffScreen = 1
	rankUnchanged = 2
)

// content is what a line says of its element, and so what a delta compares, with ==. The hint and the context
// are no part of it: a new class is no change to the page, and a change of context shows as the text that changed.
type content struct {
	Kind  string `json:"-"`
	Role  string `json:"-"`
	Name  string `json:"-"`
	Level int    `json:"l"`
	Href  string `json:"-"`
	Value string `json:"v"`
	// Options has a line break after each. What follows the last says how many are left out.
	Options  string `json:"p"`
	States   string `json:"s"`
	InShadow bool   `json:"w"`
	// bare leaves out the word that marks a nameless container.
	bare bool
}

// Document gives refs to the elements of one document.
type Document interface {
	// Ref returns the element's ref, giving it one if it has none.
	Ref(id int) int
	// Issued returns the element's ref, or 0 if it has none.
	Issued(id int) int
}

// IsText reports whether the line is text, which has no ref.
func (c content) IsText() bool { return c.Kind == Text || c.Kind == Status }

// IsNode reports whether the line counts against the budget of nodes.
func (l *Line) IsNode() bool { return l.Kind == "" }

func (c content) isDialog() bool { return strings.HasSuffix(c.Role, "dialog") }

func (c content) takesText() bool {
	return c.Role == "textbox" || c.Role == "searchbox" || c.Role == "combobox" || c.Role == "editable"
}

// isEmpty reports whether the line is a heading without a name, or text that is only the punctuation around links.
func (c content) isEmpty() bool {
	return (c.IsText() && strings.Trim(c.Name, " .,:;|()[]·") == "") || (c.Role == "heading" && c.Name == "")
}

// addState adds a word to those in parentheses.
func (l *Line) addState(state string) {
	l.States = strings.TrimPrefix(l.States+", "+state, ", ")
}

// These are in characters.
const (
	maxHref = 80
	maxText = 200
)

func add(out *strings.Builder, parts ...string) {
	for _, part := range parts {
		out.WriteString(part)
	}
}

// addQuoted is for everything that the page wrote.
func addQuoted(out *strings.Builder, before, text string) {
	add(out, before, `"`, textfit.InQuotes(text), `"`)
}

func (c content) write(out *strings.Builder, textLimit int) {
	if c.IsText() {
		word := "text "
		if c.Kind == Status {
			word = "status "
		}
		addQuoted(out, word, textfit.Cut(c.Name, textLimit))
		return
	}
	add(out, c.Role)
	if c.Name != "" {
		addQuoted(out, " ", c.Name)
	} else if c.Kind == Container && c.States == "" && !c.bare {
		add(out, " (container)")
	}
	if c.Level > 0 {
		add(out, " [level=", strconv.Itoa(c.Level), "]")
	}
	if c.Href != "" {
		addQuoted(out, " href=", textfit.Cut(secret.URL(c.Href), maxHref))
	}
	if c.Value != "" {
		addQuoted(out, " value=", c.Value)
	}
	before := " options="
	for option := range strings.Lines(c.Options) {
		if label, isOption := strings.CutSuffix(option, "\n"); isOption {
			addQuoted(out, before, label)
		} else {
			add(out, " ", option)
		}
		before = ","
	}
	if c.States != "" {
		add(out, " (", c.States, ")")
	}
	if c.InShadow {
		add(out, " [shadow]")
	}
}

// write appends what follows the ref.
func (l *Line) write(out *strings.Builder, textLimit int) {
	l.content.write(out, textLimit)
	if l.IsText() {
		return
	}
	if l.Hint != "" {
		add(out, " ", l.Hint)
	}
	if l.Tooltip != "" {
		addQuoted(out, " tooltip=", l.Tooltip)
	}
	if l.Context != "" {
		addQuoted(out, " in ", l.Context)
	}
}

func (l *Line) writeWithRef(out *strings.Builder, textLimit int) {
	if !l.IsText() {
		out.WriteString("e" + strconv.Itoa(l.Doc.Ref(l.ID)) + ": ")
	}
	l.write(out, textLimit)
}

func (l *Line) text(textLimit int) string {
	var out strings.Builder
	l.writeWithRef(&out, textLimit)
	return out.String()
}

// size is about the bytes that the line takes. It gives out no ref.
func (l *Line) size() int {
	var out strings.Builder
	l.write(&out, maxText)
	return out.Len() + 2*l.Depth + len("\ne123: ")
}

// header is a snapshot's first line.
func header(title, url string) string {
	return "page: " + textfit.Line(textfit.Cut(title, 120)) + " — " + textfit.Line(textfit.Cut(secret.URL(url), 300))
}

// render writes the lines, each after a line break. Text is cut at textLimit characters.
func render(lines []Line, textLimit int) string {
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
