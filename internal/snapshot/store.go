package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/drover-browser/drover/internal/files"
)

// The newest MaxSaved snapshots are kept, none for longer than a day.
const (
	MaxSaved = 20
	maxAge   = 24 * time.Hour
)

// storing keeps two sessions from taking one number.
var storing sync.Mutex

func number(id string) (int, bool) {
	digits, ok := strings.CutPrefix(id, "s")
	n, err := strconv.ParseUint(digits, 10, 31)
	return int(n), ok && err == nil
}

// IsID reports whether a word has the form of a saved snapshot's id.
func IsID(word string) bool {
	_, ok := number(word)
	return ok
}

// Store saves a snapshot in dir under the next number, and removes old ones.
func Store(dir string, data []byte) (id, path string, err error) {
	storing.Lock()
	defer storing.Unlock()
	pathOf := func(n int) string { return filepath.Join(dir, "s"+strconv.Itoa(n)+".yaml") }
	entries, _ := os.ReadDir(dir) // writing reports a folder that cannot be used
	var numbers []int
	for _, entry := range entries {
		name, isYAML := strings.CutSuffix(entry.Name(), ".yaml")
		if n, ok := number(name); ok && isYAML {
			numbers = append(numbers, n)
		}
	}
	next := slices.Max(append(numbers, 0)) + 1
	if err := files.Write(pathOf(next), data, 0o600); err != nil {
		return "", "", err
	}
	slices.Sort(numbers)
	for i, n := range numbers {
		if info, err := os.Stat(pathOf(n)); err == nil && (len(numbers)-i >= MaxSaved || time.Since(info.ModTime()) > maxAge) {
			_ = os.Remove(pathOf(n)) // the next save tries again
		}
	}
	return "s" + strconv.Itoa(next), pathOf(next), nil
}
