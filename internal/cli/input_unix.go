//go:build unix

package cli

import (
	"io/fs"
	"os"
	"syscall"
)

// protocolInput returns standard input. A host's pipe is made one that Go waits for without holding a thread,
// so that a call is read and run with no other thread to wake.
func protocolInput() *os.File {
	in, errIn := os.Stdin.Stat()
	out, errOut := os.Stdout.Stat()
	// The change would reach all that shares the file: a terminal's shell, or the output on the same socket.
	isOwnPipe := errIn == nil && errOut == nil && in.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 && !os.SameFile(in, out)
	if !isOwnPipe || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin
	}
	leaveCores()
	return os.NewFile(uintptr(syscall.Stdin), os.Stdin.Name())
}
