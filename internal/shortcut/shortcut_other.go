//go:build !linux

package shortcut

// Binary identifies the file that this process runs. It is empty where there is no shortcut.
func Binary() string { return "" }
