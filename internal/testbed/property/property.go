// Package property runs property tests from a fixed seed, so that a run fails only because the code changed.
// To try other cases, pass -rapid.seed to `go test`.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// This runs before the command line is parsed, which can therefore override it.
func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}

// Check fails the test if it finds a case for which the property does not hold.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
