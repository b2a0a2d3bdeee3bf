// Package shortcut hands a command line to a running daemon before the rest of the program has initialised.
//
// Most of the time of a quick command is the start of its process: the initialisation of every linked
// package, and the first touch of their code. Go initialises a package as soon as its imports are ready, and this
// one imports next to nothing, so on Linux it can be done and gone before the others begin.
// It decides nothing. The daemon parses the words, and declines all that is not plainly its to run;
// then the program starts as usual. Import nothing here that needs os or fmt.
package shortcut

import "strconv"

// Lost is set when the daemon ended after it was sent the command, which must therefore not be sent again.
var Lost bool

// EnvPrefix starts the names of the variables that the daemon is sent.
const EnvPrefix = "DROVER_"

// SocketName names a project's socket by a hash of its path (FNV-1a), so that a long path does not matter.
func SocketName(root string) string {
	sum := uint64(14695981039346656037)
	for i := range len(root) {
		sum = (sum ^ uint64(root[i])) * 1099511628211
	}
	return strconv.FormatUint(sum, 36) + ".sock"
}

// Request is sent as one line of JSON, under the key "shortcut".
type Request struct {
	// Binary is the caller's [Binary].
	Binary string   `json:"binary"`
	Dir    string   `json:"dir"`
	Args   []string `json:"args"`
	Env    []string `json:"env"`
}

// Header is the line that starts the reply to a request that has run. That many bytes of standard
// output follow it, and then of standard error. Any other line declines the request.
func Header(exit, stdout, stderr int) string {
	return "[" + strconv.Itoa(exit) + "," + strconv.Itoa(stdout) + "," + strconv.Itoa(stderr) + "]\n"
}
