//go:build !embedaxe

package axe

import "io/fs"

func embedded() fs.FS { return nil }
