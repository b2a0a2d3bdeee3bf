package socket

import (
	"net"

	"golang.org/x/sys/unix"
)

// acknowledge tells the other end at once that its data has arrived. Linux would wait 40 ms for a message to add that to,
// and Firefox sends nothing more until it has heard, so every answer that follows an event would be that late.
func acknowledge(conn *net.TCPConn) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_QUICKACK, 1) }) // only time is lost
	}
}
