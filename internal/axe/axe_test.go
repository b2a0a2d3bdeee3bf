package axe_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drover-browser/drover/internal/axe"
)

func TestADamagedCopyIsFetchedAgainAndAGoodOneNeedsNoNpm(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "axe.min.js"), []byte("cut"), 0o666); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		p, err := axe.Fetch(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasPrefix(p.Script, "/*! axe v"+axe.Version) {
			t.Fatalf("the script begins %.40q", p.Script)
		}
		t.Setenv("PATH", "")
	}
	if _, err := axe.Fetch(t.Context(), t.TempDir()); err == nil || !strings.Contains(err.Error(), "npm") {
		t.Fatalf("with no copy and no npm, got %v", err)
	}
}
