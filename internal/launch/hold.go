package launch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// HeldError names who holds what was asked for.
type HeldError struct{ By string }

func (e *HeldError) Error() string { return "held by " + e.By }

// Hold takes the sole use of something among all of the user's processes, until release is called or this one ends.
func Hold(what, holder string) (release func(), err error) {
	dir, err := SharedDir("held")
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(what))
	// The name has a file of its own, because Windows lets nobody read a locked one.
	nameFile := filepath.Join(dir, hex.EncodeToString(sum[:12]))
	lock := flock.New(nameFile + ".lock")
	// Taking and giving up go one at a time, or a lock could be taken on a file that is being removed.
	gate := func(work func() error) error {
		turn := flock.New(filepath.Join(dir, "turn.lock"))
		if err := turn.Lock(); err != nil {
			return err
		}
		return errors.Join(work(), turn.Unlock())
	}
	err = gate(func() error {
		if free, err := lock.TryLock(); err != nil {
			return err
		} else if !free {
			name, _ := os.ReadFile(nameFile) // it is held all the same
			return &HeldError{By: string(name)}
		}
		return os.WriteFile(nameFile, []byte(holder), 0o600)
	})
	if err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return func() {
		_ = gate(func() error { return errors.Join(lock.Unlock(), os.Remove(lock.Path()), os.Remove(nameFile)) }) // files left over hold nothing
		_ = lock.Unlock()
	}, nil
}
