//go:build embedaxe

package axe

import (
	"embed"
	"io/fs"
)

// scripts/fetch-axe fills this folder.
//
//go:embed dist
var dist embed.FS

func embedded() fs.FS {
	held, _ := fs.Sub(dist, "dist") // the name is valid
	return held
}
