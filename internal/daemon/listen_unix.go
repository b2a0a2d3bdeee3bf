//go:build unix

package daemon

import (
	"net"
	"syscall"
)

// listenPrivately makes a socket that is never open to others, wherever it lies.
func listenPrivately(path string) (net.Listener, error) {
	defer syscall.Umask(syscall.Umask(0o177))
	return net.Listen("unix", path)
}
