package selector

import "strings"

// CutField splits LABEL=VALUE at the first = that has no backslash before it. The label is as it was written.
func CutField(field string) (label, value string, found bool) {
	for i, r := range field {
		if r == '=' && !strings.HasSuffix(field[:i], `\`) {
			return field[:i], field[i+1:], true
		}
	}
	return field, "", false
}

// FieldLabel returns the label that one from [CutField] stands for.
func FieldLabel(written string) string { return strings.ReplaceAll(written, `\=`, "=") }
