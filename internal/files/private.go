package files

import (
	"io"
	"os"
	"path/filepath"
)

// WritePrivate is [Write] for a secret: only the owner can read the file or a folder made for it,
// a link at path is replaced whatever it points to, and the data is on the disk before it takes the name.
func WritePrivate(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := MakeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return Maker{}.replace(path, 0o600, func(out io.Writer) error {
		if _, err := out.Write(data); err != nil {
			return err
		}
		return out.(*os.File).Sync()
	})
}
