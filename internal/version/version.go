// Package version says which drover this is.
package version

import (
	"os"
	"runtime/debug"
	"strconv"
)

// release is set by the linker in a release build.
var release string

// String returns the release, or for another build its module version.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

// Build tells two builds apart, also when neither has a release. A daemon serves only its own.
func Build() string {
	if release != "" {
		return release
	}
	path, err := os.Executable()
	if err != nil {
		return "dev"
	}
	info, err := os.Stat(path)
	if err != nil {
		return "dev"
	}
	return "dev+" + strconv.FormatInt(info.Size(), 36)
}
