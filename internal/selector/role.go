package selector

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/drover-browser/drover/internal/textfit"
)

// Roles lists the ARIA roles, and iframe.
func Roles() []string {
	return strings.Fields(`alert alertdialog application article banner blockquote button caption cell checkbox code
		columnheader combobox complementary contentinfo definition deletion dialog document emphasis feed figure form
		generic grid gridcell group heading iframe image img insertion link list listbox listitem log main mark marquee math
		menu menubar menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation
		progressbar radio radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider
		spinbutton status strong subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar
		tooltip tree treegrid treeitem doc-backlink doc-biblioref doc-glossref doc-noteref`)
}

// NewRole returns the step for a role, and for a name unless that is empty.
func NewRole(role, name string) (Step, error) {
	if !slices.Contains(Roles(), role) {
		return Step{}, fmt.Errorf("unknown role %s%s", textfit.Quote(textfit.Cut(role, 40)), textfit.Suggest(role, Roles()))
	}
	if role == "image" {
		role = "img"
	}
	step := Step{Kind: Role, Value: role, Filters: map[string]string{}}
	if name != "" {
		step.Filters["name"] = name
	}
	return step, nil
}

func parseRole(text string) (Step, error) {
	role, rest, more := strings.Cut(text, "[")
	step, err := NewRole(strings.TrimSpace(role), "")
	for more && err == nil {
		var filter string
		if filter, rest, err = cutFilter(rest); err == nil {
			err = addFilter(step.Filters, filter)
		}
		if rest, more = strings.CutPrefix(strings.TrimSpace(rest), "["); !more && rest != "" && err == nil {
			err = fmt.Errorf("unexpected %s after the last ]", textfit.Quote(textfit.Cut(rest, 20)))
		}
	}
	return step, err
}

// cutFilter returns what comes before and after the ] that ends a filter.
func cutFilter(text string) (filter, rest string, err error) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case (c == '"' || c == '\'') && i > 0 && text[i-1] == '=':
			i = max(i, closingQuote(text, i))
		case c == '[':
			depth++
		case c == ']' && depth > 0:
			depth--
		case c == ']':
			return text[:i], text[i+1:], nil
		}
	}
	return "", "", errors.New("a [ is not closed")
}

func addFilter(filters map[string]string, filter string) error {
	key, value, valued := strings.Cut(filter, "=")
	key, value = strings.TrimSpace(key), unquote(strings.TrimSpace(value))
	switch key {
	case "name", "name*":
		if !valued {
			return errors.New("name needs a value, as in [name=Save]")
		}
	case "level":
		if _, err := strconv.ParseUint(value, 10, 8); err != nil {
			return errors.New("level takes a number, as in [level=2]")
		}
	case "checked", "disabled", "expanded", "pressed", "selected":
		if !valued {
			value = "true"
		}
		if value != "true" && value != "false" && value != "mixed" {
			return fmt.Errorf("%s is true or false", key)
		}
	default:
		return fmt.Errorf("unknown filter %s: a role takes name, name*, level, checked, disabled, expanded, pressed and selected",
			textfit.Quote(textfit.Cut(key, 20)))
	}
	filters[key] = value
	return nil
}
