package selector_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/drover-browser/drover/internal/selector"
	"github.com/drover-browser/drover/internal/testbed/property"
)

func TestAFieldComesBackAsItsLabelAndValue(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[aé =\\]{0,8}`))
	property.Check(t, func(t *rapid.T) {
		// A backslash at the label's end would escape the = after it.
		label, value := strings.TrimRight(text.Draw(t, "label"), `\`), text.Draw(t, "value")
		escaped := strings.ReplaceAll(label, "=", `\=`)
		if written, got, found := selector.CutField(escaped + "=" + value); !found || written != escaped || selector.FieldLabel(written) != label || got != value {
			t.Fatalf("got %q, %q, %t", written, got, found)
		}
		if _, _, found := selector.CutField(escaped); found {
			t.Fatalf("%q has no value", escaped)
		}
	})
}
