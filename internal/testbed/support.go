package testbed

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/drover-browser/drover/internal/project"
)

var (
	readTable    sync.Once
	supportTable []byte
	supportErr   error
)

// Supports reports whether the table in docs/browsers.md says yes to a capability for the browser under test.
func Supports(t testing.TB, capability string) bool {
	t.Helper()
	return SupportedBy(t, Backend(), capability)
}

// SupportedBy is [Supports] for any browser that [Backend] can name.
func SupportedBy(t testing.TB, browser, capability string) bool {
	t.Helper()
	readTable.Do(func() {
		var here string
		if here, supportErr = os.Getwd(); supportErr == nil {
			supportTable, supportErr = os.ReadFile(filepath.Join(project.Root(here), "docs", "browsers.md"))
		}
	})
	if supportErr != nil {
		t.Fatal(supportErr)
	}
	const chromiumColumn = 3
	column := chromiumColumn + map[string]int{"firefox": 1, "webkit": 2, "safari": 2}[browser]
	for line := range strings.Lines(string(supportTable)) {
		if cells := strings.Split(line, "|"); len(cells) > column && strings.TrimSpace(cells[1]) == "`"+capability+"`" {
			// A remark may follow the answer.
			answer, _, _ := strings.Cut(strings.TrimSpace(cells[column]), ",")
			if answer != "yes" && answer != "no" {
				t.Fatalf("docs/browsers.md says %q of %s, and not yes or no", answer, capability)
			}
			return answer == "yes"
		}
	}
	t.Fatalf("docs/browsers.md has no row for %q", capability)
	return false
}

// Needs skips a test of capabilities that the browser under test is documented not to have.
func Needs(t testing.TB, capabilities ...string) {
	t.Helper()
	for _, capability := range capabilities {
		if !Supports(t, capability) {
			t.Skipf("docs/browsers.md: %s has no %s", Backend(), capability)
		}
	}
}
