package widget

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/textfit"
)

// slider is one that is being moved by its keys; see the engine's widgets/parts.ts.
type slider struct {
	Hand     `json:"-"`
	Now      float64 `json:"now"`
	Min      float64 `json:"min"`
	Max      float64 `json:"max"`
	Vertical bool    `json:"vertical"`
	// Others are the values of a range's other thumbs.
	Others []float64 `json:"others"`

	id int
}

const (
	// movingTime is how long a slider gets to answer a key.
	movingTime = 500 * time.Millisecond
	// maxPresses bounds the keys for one value, and pagedSteps is the distance from which the page keys are tried.
	maxPresses = 2000
	pagedSteps = 15
)

// Slide moves an ARIA slider to a number. If it does not stop there, it is put back.
func Slide(h Hand, id int, value string) (string, error) {
	goal, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(value), "%"), 64)
	if err != nil || math.IsNaN(goal) {
		return "", fault.Errorf(fault.InvalidArgument, "it is a slider, which takes a number, not %s", textfit.Quote(textfit.Cut(value, 40))).
			WithHint("give a number such as 40")
	}
	s := &slider{Hand: h, id: id}
	if err := s.read(); err != nil {
		return "", err
	}
	if goal < s.Min || goal > s.Max {
		return "", notApplied("the slider goes from %v to %v, so it cannot hold %v", s.Min, s.Max, goal).WithHint("give a number within its bounds")
	}
	// Thumbs that cross are swapped or pushed along, which changes a value that nobody asked about.
	if i := slices.IndexFunc(s.Others, func(other float64) bool { return (other-s.Now)*(goal-other) > 0 }); i >= 0 {
		return "", notApplied("the range's other thumb stands at %v, on the way to %v", s.Others[i], goal).WithHint("move that one first")
	}
	start := s.Now
	if err := s.moveTo(goal); err != nil {
		return "", err
	}
	if stop := s.Now; !same(stop, goal) {
		if err := s.moveTo(start); err != nil {
			return "", err
		}
		return "", notApplied("its keys take the slider to %v but not to %v; it stands at %v", stop, goal, s.Now).
			WithHint("give a number on one of its steps, or drag it")
	}
	return strconv.FormatFloat(goal, 'f', -1, 64), nil
}

// Nudge moves a slider one step and back by its keys, so that a page which waits for the end of a move takes its value.
func Nudge(h Hand, id int) error {
	s := &slider{Hand: h, id: id}
	if err := s.read(); err != nil {
		return err
	}
	goal, away := s.Now, "ArrowDown"
	if goal-s.Min < s.Max-goal {
		away = "ArrowUp"
	}
	_, err := s.press(away, 1)
	if err == nil {
		err = s.moveTo(goal)
	}
	if err == nil && !same(s.Now, goal) {
		return notApplied("the slider was set to %v, but its keys have left it at %v", goal, s.Now).WithHint("give a number on one of its steps, or drag it")
	}
	return err
}

func same(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }

func (s *slider) read() error { return s.Ask("slider", args{"id": s.id}, s) }

// press presses a key some times, and returns how far each press moved the slider.
func (s *slider) press(key string, times int) (stride float64, err error) {
	before := s.Now
	if err := s.Press(s.id, slices.Repeat([]string{key}, times)...); err != nil {
		return 0, err
	}
	_, err = within(s, movingTime, func() (bool, error) { err := s.read(); return s.Now != before, err })
	return (s.Now - before) / float64(times), err
}

// keyPair is two keys that move a slider opposite ways, and how far.
type keyPair struct {
	down, up string
	stride   float64
	// failed is set once the keys have been seen to do nothing.
	failed, swapped bool
}

// moveTo goes as near to a number as the keys lead. It learns their strides as it goes, since sliders do not tell them.
func (s *slider) moveTo(goal float64) error {
	arrows, pages := &keyPair{down: "ArrowLeft", up: "ArrowRight"}, &keyPair{down: "PageDown", up: "PageUp"}
	if s.Vertical {
		arrows.down, arrows.up = "ArrowDown", "ArrowUp"
	}
	if end, isEnd := map[float64]string{s.Min: "Home", s.Max: "End"}[goal]; isEnd && !same(s.Now, goal) {
		if _, err := s.press(end, 1); err != nil {
			return err
		}
	}
	visits := map[float64]int{}
	for pressed := 0; !same(s.Now, goal) && !arrows.failed && visits[s.Now] < 2 && pressed < maxPresses; {
		visits[s.Now]++
		gap, keys := goal-s.Now, arrows
		if arrows.stride > 0 && !pages.failed && math.Abs(gap) > max(pages.stride/2, pagedSteps*arrows.stride) {
			keys = pages
		}
		key, times := keys.up, 1
		if gap < 0 {
			key = keys.down
		}
		if keys.stride > 0 {
			// Half the way at a time, since steps need not be even.
			times = min(max(1, int(math.Abs(gap)/keys.stride/2)), 100)
		}
		stride, err := s.press(key, times)
		if err != nil {
			return err
		}
		// A slider may run from right to left.
		if stride*gap <= 0 {
			keys.down, keys.up, keys.failed, keys.swapped = keys.up, keys.down, keys.swapped || keys.stride > 0 || keys == pages, true
			clear(visits)
		}
		keys.stride, pressed = math.Abs(stride), pressed+times
	}
	return nil
}
