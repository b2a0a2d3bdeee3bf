package keys

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/drover-browser/drover/internal/testbed/property"
)

func TestAnyChordGivesKeysOrAnError(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"+", "Control", "shift", "Enter", "a", "é", " ", ",", "F1", "Key", "\xff"})
	property.Check(t, func(t *rapid.T) {
		if chord, err := ParseChord(strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")); err == nil && len(chord) == 0 {
			t.Fatal("neither keys nor an error")
		}
	})
}

func TestAnyCharacterCanEndAChord(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		last := rapid.RuneFrom([]rune("+,-=aZ7é字😀")).Draw(t, "last")
		if chord, err := ParseChord("Control+" + string(last)); err != nil || !reflect.DeepEqual(chord, []Key{Named("Control"), ForRune(last)}) {
			t.Fatalf("got %+v, %v", chord, err)
		}
	})
}

func TestShortcutsFollowTheBrowsersSystem(t *testing.T) {
	for _, c := range []struct{ platform, goos, want string }{
		{"Linux x86_64", "darwin", "Control"}, {"Linux aarch64", "darwin", "Control"}, {"Win32", "darwin", "Control"},
		{"MacIntel", "linux", "Meta"}, {"", "darwin", "Meta"}, {"", "windows", "Control"},
		{"iPhone", "linux", "Control"}, {"Linux armv81", "darwin", "Meta"},
	} {
		if got := ForShortcuts(c.platform, c.goos).Key; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
