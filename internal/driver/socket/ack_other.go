//go:build !linux

package socket

import "net"

func acknowledge(*net.TCPConn) {}
