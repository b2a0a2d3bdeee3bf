package widget

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/textfit"
)

// Choice is what a list should hold. With no values and no indexes, that is nothing.
type Choice struct {
	// Values are options' values or labels. In a cascade they are the path to one option.
	Values  []string
	Indexes []int
	// LastWins lets a list that takes one value end with the last of several.
	LastWins bool
	// Optional gives up soon on an option that does not show.
	Optional bool
}

// wanted is one option, by its value or else its index.
type wanted struct {
	value string
	index int
}

func (c Choice) wanted() (all []wanted) {
	for _, index := range c.Indexes {
		all = append(all, wanted{strconv.Itoa(index), index})
	}
	for _, value := range c.Values {
		all = append(all, wanted{value, -1})
	}
	return all
}

// option is one that has been found; see the engine's widgets/chosen.ts.
type option struct {
	ID     int    `json:"id"`
	Label  string `json:"label"`
	Line   string `json:"line"`
	Value  string `json:"value"`
	Marked bool   `json:"marked"`
	Chosen bool   `json:"chosen"`
	// Expander is the button that opens it, if it is a branch of a tree.
	Expander int  `json:"expander"`
	Expanded bool `json:"expanded"`

	asked wanted
}

// survey is the state of a list; see the engine's widgets/list.ts.
type survey struct {
	popup
	Inline    bool     `json:"inline"`
	Multiple  bool     `json:"multiple"`
	Recorded  bool     `json:"recorded"`
	Collapsed bool     `json:"collapsed"`
	Gone      bool     `json:"gone"`
	Holds     []bool   `json:"holds"`
	Branched  bool     `json:"branched"`
	Others    []other  `json:"others"`
	Count     int      `json:"count"`
	Chips     []string `json:"chips"`
	Clearer   int      `json:"clearer"`
	Confirm   int      `json:"confirm"`
	Text      string   `json:"text"`
	Filter    filter   `json:"filter"`
}

type other struct {
	Label   string `json:"label"`
	Remover int    `json:"remover"`
}

type filter struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

// list is a custom list that is being set.
type list struct {
	Hand
	id int
	// now is the latest survey.
	now survey
	// chosen are the options that it should hold, of those dealt with so far, and path the branches that led to them.
	chosen []option
	path   []string
	// typedIn is the filter that was typed in, with the text that it had.
	typedIn filter
	// firstText is what it showed at the start.
	firstText string
	// dropped is set once a value has been taken away.
	dropped bool
	// optional is that of the choice.
	optional bool
}

// Choose makes a custom list hold a choice and nothing else, and leaves it closed. It returns the options' values.
func Choose(h Hand, id int, choice Choice) (values []string, err error) {
	l := &list{Hand: h, id: id, optional: choice.Optional}
	if err := l.survey(); err != nil {
		return nil, err
	}
	l.firstText = l.now.Text
	if err = l.set(choice); err != nil && !h.Interrupted() {
		h.Briefly(func(side Hand) {
			l.Hand = side
			_ = errors.Join(l.restoreFilter(), l.close()) // the choice's failure is the cause
		})
	}
	values = l.path
	for _, o := range l.chosen {
		if l.now.Recorded { // its values are the page's own keys, and it is read by its labels
			o.Value = cmp.Or(o.Line, o.Value)
		}
		values = append(values, o.Value)
	}
	return values, err
}

// Follow makes the widget that is drawn for a hidden native list show the options that were set there, if it does not by itself.
// One that does not follow its list would put its own choice back.
func Follow(h Hand, id int, labels []string) error {
	l := &list{Hand: h, id: id}
	for _, label := range labels {
		l.chosen = append(l.chosen, option{Label: label, Value: label})
	}
	follows, err := within(h, closingTime, func() (bool, error) {
		err := l.survey(l.chosen...)
		return l.now.Gone || (!slices.Contains(l.now.Holds, false) && len(l.now.Others) == 0), err
	})
	if !follows && err == nil {
		_, err = Choose(h, id, Choice{Values: labels})
	}
	return driver.IgnoreLeaving(err)
}

func (l *list) survey(options ...option) error {
	l.now = survey{}
	return l.Ask("listSurvey", args{"id": l.id, "options": append([]option{}, options...), "typed": l.typedIn.ID != 0}, &l.now)
}

func (l *list) set(choice Choice) error {
	all := choice.wanted()
	branch := 0
	for i, w := range all {
		o, err := l.add(w, branch, Click{}, i < len(all)-1)
		switch {
		case err != nil && i > 0 && branch == 0:
			return withChosen(err, l.chosen)
		case err != nil:
			return err
		case i < len(all)-1 && l.now.Branched && (!l.now.Multiple || !l.now.Holds[0]):
			branch, l.path = o.ID, append(l.path, o.Value)
		default:
			branch, l.chosen = 0, append(l.chosen, o)
		}
	}
	if l.Interrupted() {
		return nil
	}
	err := l.dropOthers()
	if err == nil && !l.now.Gone {
		err = l.restoreLost(choice.LastWins)
	}
	if err == nil && !l.now.Gone {
		err = l.finish()
	}
	if l.Interrupted() {
		return nil
	}
	return driver.IgnoreLeaving(err)
}

func withChosen(err error, chosen []option) error {
	if e, ok := errors.AsType[*fault.Error](err); ok {
		e.Message += "; chosen before that: " + labels(chosen)
	}
	return err
}

func labels(options []option) string {
	quoted := make([]string, len(options))
	for i, o := range options {
		quoted[i] = textfit.Quote(textfit.Cut(o.Label, 60))
	}
	return strings.Join(quoted, ", ")
}

// add clicks an option unless it is chosen, and waits until the list holds it or, if it may be a branch, shows what is under it.
func (l *list) add(w wanted, branch int, how Click, mayBranch bool) (option, error) {
	// Some lists no longer offer what they hold.
	if branch == 0 && w.index < 0 && slices.Contains(l.now.Chips, w.value) && (l.now.Multiple || len(l.now.Chips) > 1) {
		o := option{Label: w.value, Value: w.value, asked: w}
		return o, l.survey(o)
	}
	o, err := l.reveal(w, branch)
	if fault.CodeOf(err) == fault.NoMatch && slices.Contains(l.now.Chips, w.value) {
		o, err = option{Label: w.value, Value: w.value, Chosen: true, asked: w}, nil
	}
	if opens := mayBranch && o.Expander != 0; err == nil && opens && !o.Expanded {
		err = l.Click(o.Expander, Click{})
	} else if err == nil && !opens && !o.Chosen {
		o, err = l.click(w, branch, how)
	}
	if err != nil {
		return o, err
	}
	reopened := false
	return o, Verify(l, func() error {
		switch err := l.survey(o); {
		case err != nil || l.now.Holds[0] || (mayBranch && l.now.Branched):
			return err
		case l.now.Branched:
			return notApplied("the option %s only opens further options", textfit.Quote(o.Label)).WithHint("give the whole path, one value for each level")
		case l.now.Count > 0 && !l.now.Open && !reopened:
			// It only counts its values, and their marks are in the list.
			reopened = true
			if err := l.open(); err != nil {
				return err
			}
		}
		return notApplied("the option %s was clicked, but the control shows %s", textfit.Quote(o.Label), textfit.Quote(l.now.Text))
	})
}

func (l *list) find(w wanted, branch int, scroll bool) (o option, err error) {
	err = l.Ask("listOption", args{"id": l.id, "value": w.value, "index": w.index, "under": branch, "scroll": scroll, "typed": l.typedIn.ID != 0}, &o)
	o.asked = w
	return o, err
}

// click finds the option anew for each attempt, since it may be redrawn.
func (l *list) click(w wanted, branch int, how Click) (o option, err error) {
	how.Once = true
	err = l.Retry(func() (err error) {
		if o, err = l.find(w, branch, true); err != nil {
			return err
		}
		return l.Click(o.ID, how)
	})
	return o, err
}

func (l *list) open() error {
	if l.now.Shows && !l.now.Open {
		// A click on a list that is fading may be lost.
		if _, err := within(l, fadingTime, func() (bool, error) { err := l.survey(); return !l.now.Shows, err }); err != nil {
			return err
		}
		if l.now.Shows && l.now.Filter.ID == 0 {
			return nil // it shows its options and never says that it is open
		}
	}
	if l.now.Inline || l.now.Open {
		return nil
	}
	return l.Click(l.now.Opener, Click{})
}

// How long a list gets to open, or to load the wanted option, before a key or its filter is tried.
const (
	filterTime  = 150 * time.Millisecond
	openingTime = 500 * time.Millisecond
)

// reveal opens the list and waits for an option to show, by typing its name into a filter or else by scrolling.
func (l *list) reveal(w wanted, branch int) (o option, err error) {
	if err := l.survey(); err != nil {
		return o, err
	}
	if err := l.open(); err != nil {
		return o, err
	}
	start := time.Now()
	typed, pressed := false, false
	var unfiltered error
	err = l.Retry(func() (missing error) {
		waited := time.Since(start)
		mayType := !typed && w.index < 0 && branch == 0
		if o, missing = l.find(w, branch, !mayType || (l.now.Open && l.now.Filter.ID == 0)); fault.CodeOf(missing) != fault.NoMatch {
			return missing
		}
		switch err := l.survey(); {
		case err != nil:
			return err
		case l.now.Open && w.index < 0 && slices.Contains(l.now.Chips, w.value), l.optional && waited >= cappedWait(l, 2*openingTime):
			return fault.RetryableIf(false, fault.From(missing))
		case mayType && l.now.Filter.ID != 0 && waited >= cappedWait(l, filterTime):
			typed, unfiltered = true, missing
			if l.typedIn.ID == 0 {
				l.typedIn = l.now.Filter
			}
			if err := l.Type(l.now.Filter.ID, strings.Join(strings.Fields(w.value), " ")); err != nil {
				return err
			}
		case !pressed && !typed && l.now.Collapsed && !l.now.Shows && waited >= cappedWait(l, openingTime):
			pressed = true
			if err := l.Press(0, "Alt+ArrowDown"); err != nil {
				return err
			}
		}
		return missing
	})
	// The list as it was says more than one that was filtered down to nothing.
	if e, ok := errors.AsType[*fault.Error](err); ok && typed && e.Code == fault.NoMatch {
		if options, _ := e.Detail["options"].([]string); len(options) == 0 {
			err = unfiltered
		} else if offer := offerToAdd(options, w.value); offer != "" {
			e.WithHint("to add it as a new value: click the list, `type` the value, and click the entry %s", textfit.Quote(offer))
		}
	}
	return o, err
}

// offerToAdd returns the option that quotes what was typed, such as `Create "Oak"`. It is not taken unasked, since the value may be a slip.
func offerToAdd(options []string, typed string) string {
	for _, label := range options {
		before, after, found := strings.Cut(strings.ToLower(label), strings.ToLower(typed))
		if found && strings.TrimRight(before, quotes) != before && strings.TrimLeft(after, quotes) != after {
			return label
		}
	}
	return ""
}

const quotes = `"'“”„‘’«»`

// restoreFilter takes back what was typed and is still there, which would hide the other options.
func (l *list) restoreFilter() error {
	if l.typedIn.ID == 0 {
		return nil
	}
	if err := l.survey(); err != nil || l.now.Filter.ID != l.typedIn.ID || l.now.Filter.Text == l.typedIn.Text || l.now.Filter.Text == "" {
		return err
	}
	return l.Type(l.typedIn.ID, l.typedIn.Text)
}

// close leaves the list closed. One that takes several values stays open for more, and may act on them only when it closes.
func (l *list) close() error {
	look := func() (popup, error) {
		err := l.survey(l.chosen...)
		return l.now.popup, err
	}
	byBlur := func(popup) error { return l.Blur(0) }
	byClick := func(p popup) error { return l.Click(p.Opener, Click{}) }
	ways := []func(popup) error{byItself, byEscape(l, 0), byBlur, byClick}
	if l.now.Recorded {
		ways = []func(popup) error{byItself, byClick}
	} else if l.now.Multiple || len(l.chosen) != 1 {
		ways = ways[1:]
	}
	closed, err := closePopup(l, look, ways...)
	if err == nil && !closed && l.now.Recorded {
		return notApplied("the option is chosen, but its list stays open, and the page may wait for that to close").
			WithHint("click beside the list, with --observe delta")
	}
	return err
}

// finish closes the list, and checks that it then holds what was chosen and nothing else.
func (l *list) finish() error {
	if len(l.now.Chips) > 0 || l.now.Multiple {
		if err := l.restoreFilter(); err != nil {
			return err
		}
	}
	if l.now.Confirm != 0 {
		if err := l.Click(l.now.Confirm, Click{}); err != nil {
			return err
		}
	}
	if err := l.close(); err != nil {
		return err
	}
	fresh := true
	// A list may show its values only while it is left alone.
	if len(l.chosen) == 0 && l.firstText != "" && !l.dropped && !l.now.Gone {
		if err := l.Blur(0); err != nil {
			return err
		}
		fresh = false
	}
	return Verify(l, func() error {
		if !fresh {
			if err := l.survey(l.chosen...); err != nil {
				return err
			}
		}
		switch fresh = false; {
		case l.now.Gone:
			return nil
		case slices.Contains(l.now.Holds, false) || len(l.now.Others) > 0:
			return notApplied("the choice was made, but once the list had closed the control showed %s", textfit.Quote(l.now.Text))
		case len(l.chosen) == 0 && l.now.Text == l.firstText && strings.IndexAny(l.now.Text, "123456789") == 0:
			return notApplied("the control still shows %s", textfit.Quote(l.now.Text))
		case l.now.Count > 0 && l.now.Count != len(l.chosen):
			return notApplied("the control shows %s, which is %d values and not %d", textfit.Quote(l.now.Text), l.now.Count, len(l.chosen)).
				WithHint("empty it with --none, then choose again")
		}
		return nil
	})
}
