package keys

import (
	"slices"
	"strconv"
	"strings"
)

// WebDriverValue returns the character that stands for a key in WebDriver's actions, classic and BiDi.
// It fails for the few keys that they have none for.
func WebDriverValue(key Key) (string, bool) {
	inOrder := []string{
		"Backspace", "Tab", "", "Enter", "", "Shift", "Control", "Alt", "Pause", "Escape", "",
		"PageUp", "PageDown", "End", "Home", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown", "Insert", "Delete",
	}
	if i := slices.Index(inOrder, key.Key); i >= 0 {
		return string(rune(0xE003 + i)), true
	}
	if n, err := strconv.Atoi(strings.TrimPrefix(key.Code, "F")); err == nil {
		return string(rune(0xE030 + n)), true
	}
	if key.Modifier == Meta {
		return "\uE03D", true
	}
	return key.Text, key.Text != ""
}
