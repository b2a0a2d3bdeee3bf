package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/drover-browser/drover/internal/testbed"
)

// scratchProject is an empty project with a daemon of its own, for tests that a transcript cannot express.
type scratchProject struct {
	dir string
	env []string
}

func newScratchProject(t *testing.T, env ...string) *scratchProject {
	p := &scratchProject{dir: t.TempDir(), env: append(os.Environ(), "DROVER_BROWSER_ARGS="+testbed.LoopbackOnly, "DROVER_TIMEOUT=20s", "GORACE=atexit_sleep_ms=0")}
	p.env = append(p.env, env...)
	if err := os.Mkdir(filepath.Join(p.dir, ".git"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.run(t, "drover", "daemon", "stop") })
	return p
}

func (p *scratchProject) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

func (p *scratchProject) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := p.command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return string(out)
}
