package drover

import (
	"fmt"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/wire"
)

// callDrop calls the engine's drop.ts in a document. For a browser that drops by itself it does nothing.
func (op *operation) callDrop(d *document, format string, values ...any) (string, error) {
	if _, needed := op.page.driver.(driver.DropOmitter); !needed {
		return "null", nil
	}
	f, err := op.frameOf(d)
	if err != nil {
		return "", err
	}
	return op.page.driver.Run(op.ctx, f.id, engine.Drop(fmt.Sprintf(format, values...)))
}

// releaseButton releases the button. If that leaves an HTML5 drag hanging, it drops it there, or with a nil at nowhere, and ends it.
func (op *operation) releaseButton(from *document, release func() error, at *spot) error {
	if err := release(); err != nil {
		return err
	}
	cargo, err := op.callDrop(from, "carried()")
	if err != nil || cargo == "null" || !wire.Raw(cargo).IsValid() {
		return ignoreLeaving(err)
	}
	taken := "false"
	if at != nil {
		taken, err = op.callDrop(at.doc, "drop(%s,[%g,%g])", cargo, at.inFrame[0], at.inFrame[1])
	}
	if err == nil {
		_, err = op.callDrop(from, "end(%t)", taken == "true")
	}
	return ignoreLeaving(err)
}
