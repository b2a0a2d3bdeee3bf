// Package project finds the project that a folder belongs to.
package project

import (
	"os"
	"path/filepath"
)

// Root returns the nearest folder, from dir up, that holds .git, go.mod or package.json. Without one it is dir.
func Root(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	for up := dir; ; up = filepath.Dir(up) {
		for _, mark := range []string{".git", "go.mod", "package.json"} {
			if _, err := os.Lstat(filepath.Join(up, mark)); err == nil {
				return up
			}
		}
		if up == filepath.Dir(up) {
			return dir
		}
	}
}
