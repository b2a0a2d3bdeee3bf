//go:build unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestReplacingAFileOpensItToNobodyNew(t *testing.T) {
	for _, modes := range []struct{ before, asked fs.FileMode }{{0o600, 0o666}, {0o644, 0o600}} {
		path := filepath.Join(t.TempDir(), "out")
		if err := os.WriteFile(path, nil, modes.before); err != nil {
			t.Fatal(err)
		}
		if err := Write(path, []byte("new"), modes.asked); err != nil {
			t.Fatal(err)
		}
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%v: got %v, %v", modes, info, err)
		}
	}
}
