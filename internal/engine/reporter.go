package engine

import _ "embed"

//go:embed dist/reporter.js
var reporterScript string

// Reporter is the object, in a document that has had [InstallReporter], through which
// a back end without events runs its scripts; see src/reporter.
const Reporter = `window[Symbol.for("drover.reporter")]`

// InstallReporter gives a statement that installs the reporter unless it is there.
func InstallReporter() string { return Reporter + "||" + scoped(reporterScript) + ".install();" }
