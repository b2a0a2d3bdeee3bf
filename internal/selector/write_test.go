package selector_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/drover-browser/drover/internal/selector"
	"github.com/drover-browser/drover/internal/testbed/property"
)

func TestWriteIsReadBackWhateverThePageCallsThings(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune(`ab é"'[]()=,>\#`)), 1, 12, -1).Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
		steps := []selector.Step{
			{Kind: selector.Role, Value: "row", Filters: map[string]string{"name": text.Draw(t, "name")}},
			{Kind: selector.Has, Value: text.Draw(t, "has")},
			{Kind: selector.Attr, Key: "data-testid", Value: text.Draw(t, "id")},
			{Kind: selector.Text, Value: text.Draw(t, "text")},
			{Kind: selector.Nth, Index: 2},
		}
		if read, err := selector.Parse(selector.Write(steps)); err != nil || !reflect.DeepEqual(read, steps) {
			t.Fatalf("%s reads as %+v, %v", selector.Write(steps), read, err)
		}
	})
}
