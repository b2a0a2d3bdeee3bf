// Package rundir names the folder where a user's drover processes meet. It stands apart from
// shortcut, whose initialisation a program that uses the library must not run. Import nothing here that needs os or fmt.
package rundir

import "strconv"

// AppendUnix appends the owner-only folder of a user's sockets on Unix. It is not
// under TMPDIR, because a shell and an editor on one machine must find the same daemon.
func AppendUnix(to []byte, uid int) []byte {
	return strconv.AppendInt(append(to, "/tmp/drover-"...), int64(uid), 10)
}
