// Package project finds the project that a folder belongs to.
package project

import (
	"os"
	"path/filepath"
)

// RealPath returns a path without links, or as it is if it cannot be followed.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Root returns the nearest folder, from dir up, that holds .git, go.mod or package.json. Without one it is dir.
func Root(dir string) string {
	dir = RealPath(dir)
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
