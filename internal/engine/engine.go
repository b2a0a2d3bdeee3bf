// Package engine holds the script that runs in the page, and builds the expressions that call it.
// The source is the TypeScript under src; go generate bundles it.
package engine

//go:generate go run ./bundle

import (
	_ "embed"
	"encoding/json"
	"strconv"
	"sync"

	"github.com/drover-browser/drover/internal/secret"
)

var (
	//go:embed dist/engine.js
	engineScript string
	//go:embed dist/watcher.js
	watcherScript string
	//go:embed dist/preload.js
	preloadScript string
	//go:embed dist/encapsulated.js
	encapsulatedScript string
	//go:embed dist/result.js
	resultScript string
	//go:embed dist/timers.js
	timersScript string
)

// Config is what the engine is told when it is installed in a document.
type Config struct {
	Doc   string   `json:"doc"`
	Roles []string `json:"roles"`
	// TellsRoots is set when the back end can find closed shadow roots.
	TellsRoots bool `json:"tellsRoots"`
}

const installed = `Object.hasOwn(globalThis,"__drover")`

// Missing is what a [Call] gives in a document that has no engine.
const Missing = ""

// scoped keeps a bundle's one variable, exports, out of the global scope. It gives the bundle the language's own Promise,
// since some pages replace the global one with something else.
func scoped(script string) string {
	return "(()=>{const Promise=(async()=>{})().constructor;" + script + "\nreturn exports})()"
}

// Preload is the expression that gets a document ready for [Install]. A back end that can runs it in
// drover's world when a document starts. It is the same for every document, so that the browser
// reuses its compiled form, and it runs none of the engine until that is asked for.
func Preload() string { return preload() }

var preload = sync.OnceValue(func() string {
	// In ASCII, as the bundles are, the browser takes it in quicker.
	name, mention := strconv.QuoteToASCII(secret.NamePattern), strconv.QuoteToASCII(secret.MentionPattern)
	secrets := `globalThis.__droverSecrets??={name:` + name + `,mention:` + mention +
		`,marked:new WeakSet,loadWatcher:()=>` + scoped(watcherScript) + `},`
	// A function in brackets is compiled as it is first read. Any other would be read once now, and again when it is called.
	return secrets + scoped(preloadScript) + `,globalThis.__droverInstall=(function(config){` + engineScript + `;exports.install(config)}),""`
})

// PagePreload is a script for the start of a document, in the page's own world. It lets the engine see closed shadow roots
// and ElementInternals, and stands in for the clipboard and the file pickers.
func PagePreload() string {
	return scoped(encapsulatedScript) + ";" + scoped(hostScript) + ".install()"
}

// The arguments for a back end's ClosedRoots.
const (
	HostsToAsk = "__drover.hostsToAsk()"
	AdoptRoots = "__drover.adoptRoots"
)

// Install gives an expression that installs the engine unless it is there, and then has the value of call.
// In a document that has not had [Preload] it gives [Missing].
func Install(config Config, call string) string {
	settings, _ := json.Marshal(config) // strings always encode
	return installed + `||Object.hasOwn(globalThis,"__droverInstall")&&__droverInstall(` + string(settings) + ")," + call
}

// Call gives an expression that calls a method with arguments in JSON. Its value is a [Reply] in JSON.
func Call(method string, args []byte) string {
	return installed + `?__drover.call("` + method + `",` + string(args) + `):""`
}

// Element gives an expression whose value is the element with this number.
func Element(id int) string { return "__drover.element(" + strconv.Itoa(id) + ")" }

// MarkListening is a function that records whether an element has a pointer listener, and returns whether the element is in the page.
const MarkListening = "__drover.listens"

// ResultFunction is a function, for the page's own world, that turns a script's value into plain data.
// It takes the value, arguments to call it with, a size limit and the script, and gives {value}, {tooLarge} or {uncalled}.
func ResultFunction() string {
	// The bundle's wrapper names Object, which a page may have one of its own of.
	return "(Object=>" + scoped(resultScript) + ")({}.constructor).result"
}

// Timers gives an expression, for the page's own world, that runs watch(tickers), hold(ms), settle(ms) or end().
func Timers(call string) string { return scoped(timersScript) + "." + call }
