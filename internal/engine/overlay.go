package engine

import _ "embed"

//go:embed dist/overlay.js
var overlayScript string

// LoadOverlay gives an expression that adds the methods of src/overlay/main.ts to the engine, if that is installed.
func LoadOverlay() string {
	return installed + "&&__drover.extend(" + scoped(overlayScript) + `.extension),""`
}
