package webdriver

import (
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/testbed/property"
)

func TestADialogsNoteIsPartedFromAnyMessage(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		want := driver.DialogOpened{Type: "prompt", Message: rapid.String().Draw(t, "message"), Default: rapid.String().Draw(t, "default")}
		signal := rapid.String().Draw(t, "signal")
		note := strings.Map(func(r rune) rune { return r + tagOffset }, "prompt "+url.PathEscape(want.Default)+" "+url.PathEscape(signal))
		if got, gotSignal := readDialog(want.Message + noteStart + note); got != want || gotSignal != signal {
			t.Fatalf("got %+v and %q", got, gotSignal)
		}
	})
}
