//go:build !cgo

package main

import (
	"strconv"
	"strings"
	"testing"
)

// The runtime would print a line for each package that it initialises, and an allocation without it would crash.
func TestPlainCommandsRunWithoutTheRuntime(t *testing.T) {
	p := newScratchProject(t)
	p.run(t, "drover", "go", "about:blank")
	p.env = append(p.env, "GODEBUG=inittrace=1", "DROVER_OUTPUT=pretty", "DROVER_UNUSED="+strings.Repeat("\x01", 30_000))

	long := strings.Repeat("é\t\"\\", 6_000)
	if out := p.run(t, "drover", "eval", "text => text.length", strconv.Quote(long)); out != "24000\n" {
		t.Errorf("a long argument gave %.300q", out)
	}
	p.run(t, "drover", "eval", "document.body.append('x'.repeat(3e6))")
	if out := p.run(t, "drover", "text", "--limit", "0"); out != strings.Repeat("x", 3e6)+"\n" {
		t.Errorf("a result of 3 MB gave %d bytes: %.300q", len(out), out)
	}
	missing := p.command("drover", "click", "#none", "--timeout", "1")
	if out, _ := missing.CombinedOutput(); missing.ProcessState.ExitCode() != 1 || !strings.HasPrefix(string(out), "NO_MATCH") {
		t.Errorf("a failure gave %v and %.300q", missing.ProcessState, out)
	}
	if out := p.run(t, "drover", "--version"); !strings.Contains(out, "init runtime") {
		t.Errorf("what the daemon declines must start the runtime, but gave %.300q", out)
	}
}
