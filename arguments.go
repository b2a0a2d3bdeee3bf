package drover

import (
	"slices"
	"strings"

	"github.com/drover-browser/drover/internal/textfit"
)

// MaxViewport is the longest side of a [Viewport].
const MaxViewport = 10_000

// Check returns the error for a size that no page can have.
func (v Viewport) Check() error {
	if min(v.Width, v.Height) < 1 || max(v.Width, v.Height) > MaxViewport {
		return Errorf(InvalidArgument, "a viewport cannot be %dx%d", v.Width, v.Height).WithHint("each side is from 1 to %d", MaxViewport)
	}
	return nil
}

// checkChoices refuses a word that is not known. In a filter it would match nothing, which reads as if nothing had happened.
func checkChoices[Word ~string](what string, given []Word, known ...Word) error {
	for _, word := range given {
		if slices.Contains(known, word) {
			continue
		}
		names := make([]string, len(known))
		for i := range known {
			names[i] = string(known[i])
		}
		return Errorf(InvalidArgument, "there is no %s %s%s", what, textfit.Quote(textfit.Cut(string(word), 40)), textfit.Suggest(string(word), names)).
			WithHint("use %s", strings.Join(names, ", "))
	}
	return nil
}
