package keys

import "testing"

func TestShortcutsFollowTheBrowsersSystem(t *testing.T) {
	for _, c := range []struct{ platform, goos, want string }{
		{"Linux x86_64", "darwin", "Control"}, {"Linux aarch64", "darwin", "Control"}, {"Win32", "darwin", "Control"},
		{"MacIntel", "linux", "Meta"}, {"", "darwin", "Meta"}, {"", "windows", "Control"},
		{"iPhone", "linux", "Control"}, {"Linux armv81", "darwin", "Meta"},
	} {
		if got := ForShortcuts(c.platform, c.goos).Key; got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
