// Package keys knows the keys of a US keyboard and parses chords such as Control+a.
package keys

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/drover-browser/drover/internal/textfit"
)

// Modifiers is a set of modifier keys.
type Modifiers int

// The modifier keys, with the values that CDP gives them.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
)

// Key is one key, as the page's events describe it.
type Key struct {
	Key     string
	Code    string
	KeyCode int
	// Text is what the key types, if anything.
	Text string
	// Modifier is set for a modifier key.
	Modifier Modifiers
	// Shifted is set for a character that takes Shift to type.
	Shifted bool
}

const (
	plainSymbols   = "`1234567890-=[]\\;',./"
	shiftedSymbols = "~!@#$%^&*()_+{}|:\"<>?"
)

var named = sync.OnceValue(func() map[string]Key {
	table := map[string]Key{
		"Enter":   {Key: "Enter", Code: "Enter", KeyCode: 13, Text: "\r"},
		"Space":   {Key: " ", Code: "Space", KeyCode: 32, Text: " "},
		"Shift":   {Key: "Shift", Code: "ShiftLeft", KeyCode: 16, Modifier: Shift},
		"Control": {Key: "Control", Code: "ControlLeft", KeyCode: 17, Modifier: Control},
		"Alt":     {Key: "Alt", Code: "AltLeft", KeyCode: 18, Modifier: Alt},
		"Meta":    {Key: "Meta", Code: "MetaLeft", KeyCode: 91, Modifier: Meta},
	}
	for name, code := range map[string]int{
		"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "ContextMenu": 93,
	} {
		table[name] = Key{Key: name, Code: name, KeyCode: code}
	}
	for n := 1; n <= 12; n++ {
		name := "F" + strconv.Itoa(n)
		table[name] = Key{Key: name, Code: name, KeyCode: 111 + n}
	}
	for alias, name := range map[string]string{
		"Ctrl": "Control", "Cmd": "Meta", "Command": "Meta", "Option": "Alt", "Esc": "Escape", "Return": "Enter", "Del": "Delete",
		"Up": "ArrowUp", "Down": "ArrowDown", "Left": "ArrowLeft", "Right": "ArrowRight",
	} {
		table[alias] = table[name]
	}
	table[ControlOrMeta] = Key{Key: ControlOrMeta, Modifier: Control}
	return table
})

// ControlOrMeta names a modifier that is never sent: it stands for what [ForShortcuts] gives.
const ControlOrMeta = "ControlOrMeta"

// ForShortcuts returns the modifier of shortcuts for a navigator.platform. If that is
// no desktop's, as under an emulated device, the browser is taken to run on goos.
func ForShortcuts(platform, goos string) Key {
	if platform == "MacIntel" || goos == "darwin" && !slices.Contains([]string{"Win32", "Linux x86_64", "Linux aarch64"}, platform) {
		return Named("Meta")
	}
	return Named("Control")
}

// Named returns a key whose name is known to be right.
func Named(name string) Key { return named()[name] }

// ForRune returns the key that types a character. One that the keyboard lacks has no code.
func ForRune(r rune) Key {
	text := string(r)
	switch {
	case r == '\n' || r == '\r':
		return Named("Enter")
	case r == '\t':
		return Named("Tab")
	case r == ' ':
		return Named("Space")
	case r < unicode.MaxASCII && unicode.IsLetter(r):
		upper := unicode.ToUpper(r)
		return Key{Key: text, Code: "Key" + string(upper), KeyCode: int(upper), Text: text, Shifted: r == upper}
	}
	plain, shifted := strings.IndexRune(plainSymbols, r), strings.IndexRune(shiftedSymbols, r)
	if plain < 0 && shifted < 0 {
		return Key{Key: text, Text: text}
	}
	i := max(plain, shifted)
	key := Key{Key: text, Text: text, Shifted: shifted >= 0}
	if digit := plainSymbols[i]; digit >= '0' && digit <= '9' {
		key.Code, key.KeyCode = "Digit"+string(digit), int(digit)
		return key
	}
	i = max(0, i-10)
	key.Code = [...]string{"Backquote", "Minus", "Equal", "BracketLeft", "BracketRight", "Backslash", "Semicolon", "Quote", "Comma", "Period", "Slash"}[i]
	key.KeyCode = [...]int{192, 189, 187, 219, 221, 220, 186, 222, 188, 190, 191}[i]
	return key
}

// WithShift returns what the key gives while Shift is held.
func (k Key) WithShift() Key {
	if len(k.Text) != 1 || k.Text <= " " {
		return k
	}
	if i := strings.Index(plainSymbols, k.Text); i >= 0 {
		return ForRune(rune(shiftedSymbols[i]))
	}
	return ForRune(unicode.ToUpper(rune(k.Text[0])))
}

// Parse reads a key's name, in any case, or a single character.
func Parse(name string) (Key, error) {
	if r, size := utf8.DecodeRuneInString(name); size == len(name) && size > 0 {
		return ForRune(r), nil
	}
	for known, key := range named() {
		if strings.EqualFold(known, name) {
			return key, nil
		}
	}
	if letter, ok := strings.CutPrefix(name, "Key"); ok && len(letter) == 1 {
		return Parse(strings.ToLower(letter))
	}
	if digit, ok := strings.CutPrefix(name, "Digit"); ok && len(digit) == 1 {
		return Parse(digit)
	}
	return Key{}, fmt.Errorf("unknown key %s%s", textfit.Quote(textfit.Cut(name, 40)), textfit.Suggest(name, slices.Sorted(maps.Keys(named()))))
}

// ParseChord reads keys joined by +. All but the last must be modifiers.
func ParseChord(chord string) ([]Key, error) {
	if chord == "" {
		return nil, errors.New("the key is empty")
	}
	// The last character is never a separator, so "Control++" ends in the plus key.
	names := strings.Split(chord[:len(chord)-1], "+")
	names[len(names)-1] += chord[len(chord)-1:]
	parsed := make([]Key, len(names))
	for i, name := range names {
		key, err := Parse(name)
		if err != nil {
			return nil, err
		}
		if i < len(names)-1 && key.Modifier == 0 {
			return nil, fmt.Errorf("%s is not a modifier: a chord is like Control+Shift+a", textfit.Quote(name))
		}
		parsed[i] = key
	}
	return parsed, nil
}

// ParseModifiers reads modifier names joined by + or commas.
func ParseModifiers(list string) ([]Key, error) {
	var held []Key
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == '+' || r == ',' || r == ' ' }) {
		key, err := Parse(name)
		if err != nil || key.Modifier == 0 {
			return nil, fmt.Errorf("%s is not a modifier: use Alt, Control, Meta or Shift", textfit.Quote(name))
		}
		held = append(held, key)
	}
	return held, nil
}
