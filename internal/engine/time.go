package engine

import _ "embed"

var (
	//go:embed dist/clock.js
	clockScript string
	//go:embed dist/vitals.js
	vitalsScript string
)

// Clock gives an expression, for the page's own world, that runs set(setting) or advance(ms, setting).
// Its value is false if there were too many timers to run.
func Clock(call string) string { return scoped(clockScript) + "." + call }

// Vitals gives an expression whose value is the document's Web Vitals in JSON.
func Vitals() string { return scoped(vitalsScript) + ".vitals()" }
