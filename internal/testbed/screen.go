package testbed

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// Screen is a virtual X display.
type Screen struct {
	// Env is the variable that names it.
	Env    string
	server *exec.Cmd
}

// NewScreen starts Xvfb on the first free display from :61 to :69. The caller closes it.
func NewScreen() (*Screen, error) {
	for number := 61; number <= 69; number++ {
		display := ":" + strconv.Itoa(number)
		// Without -noreset the server restarts whenever its last client leaves, and refuses the next.
		server := exec.Command("Xvfb", display, "-screen", "0", "1280x900x24", "-noreset", "-displayfd", "1")
		ready, err := server.StdoutPipe()
		if err == nil {
			err = server.Start()
		}
		if err != nil {
			return nil, err
		}
		if bufio.NewScanner(ready).Scan() {
			return &Screen{Env: "DISPLAY=" + display, server: server}, nil
		}
		_ = server.Wait() // another has the display
	}
	return nil, errors.New("no display from :61 to :69 is free")
}

// Input runs xdotool, whose input a program cannot tell from a person's.
func (s *Screen) Input(args ...string) error {
	cmd := exec.Command("xdotool", args...)
	cmd.Env = append(os.Environ(), s.Env)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", cmd, err, out)
	}
	return nil
}

// Close ends the display.
func (s *Screen) Close() {
	_ = s.server.Process.Signal(syscall.SIGTERM) // it may have ended already
	_ = s.server.Wait()
}
