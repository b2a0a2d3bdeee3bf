package drover

import (
	"runtime"
	"slices"

	"github.com/drover-browser/drover/internal/keys"
)

// onItsSystem replaces ControlOrMeta by the key that shortcuts take where the browser runs, which need not be here.
func (op *operation) onItsSystem(chord []keys.Key) ([]keys.Key, error) {
	either := keys.Named(keys.ControlOrMeta)
	if !slices.Contains(chord, either) {
		return chord, nil
	}
	var platform string
	if p := op.page; p.context.browser.info.Remote != "" || p.context.browser.info.Attached {
		var err error
		if platform, err = p.driver.Run(op.ctx, p.main.id, "navigator.platform"); err != nil {
			return nil, err
		}
	}
	chord = slices.Clone(chord)
	for i, key := range chord {
		if key == either {
			chord[i] = keys.ForShortcuts(platform, runtime.GOOS)
		}
	}
	return chord, nil
}
