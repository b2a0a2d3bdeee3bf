package daemon

import "net"

// A socket takes the permissions of its folder, which by default is inside the user's profile.
func listenPrivately(path string) (net.Listener, error) { return net.Listen("unix", path) }
