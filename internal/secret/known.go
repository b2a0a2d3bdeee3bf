package secret

import (
	"cmp"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"
)

const (
	// Masking a shorter value wherever it occurs would garble ordinary text, and give the value away by where it did.
	minKnownLength = 4
	maxKnown       = 256
)

// Known holds values that are known to be secret, such as a password that was filled in,
// to mask them under whatever name they turn up. The zero value is ready, and safe for concurrent use.
type Known struct {
	mu     sync.Mutex
	values []string
	// sent holds fields of queries, each as name=value and unescaped.
	sent     []string
	replacer *strings.Replacer
}

// Add remembers a value. Only the latest 256 are kept.
func (k *Known) Add(value string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(value) >= minKnownLength && !slices.Contains(k.values, value) {
		k.values, k.replacer = keepLatest(k.values, value), nil
	}
}

// AddField remembers what a form sent from a secret field. It is masked in addresses under that name, however short it is.
// A hidden field often holds a plain setting, such as a language, and counts only when its value looks like a key.
func (k *Known) AddField(name, value string, hidden bool) {
	if hidden && !IsName(name) && !isKeyLike(value) {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sent = keepLatest(k.sent, name+"="+value)
}

func keepLatest(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list[max(0, len(list)+1-maxKnown):], item)
}

// maskSent masks the fields that AddField was given, in an address or in a text that quotes one.
func (k *Known) maskSent(text string) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.sent) == 0 {
		return text
	}
	start := lengthUntil(text, "?")
	return text[:start] + replaceFields(text[start:], "&?# \n\"'", func(field string) string {
		if plain, err := url.QueryUnescape(field); err == nil && slices.Contains(k.sent, strings.ReplaceAll(plain, "\r\n", "\n")) {
			return field[:lengthUntil(field, "=")] + "=" + Mask
		}
		return field
	})
}

// IsEmpty reports whether there is nothing to mask.
func (k *Known) IsEmpty() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return len(k.values) == 0
}

// Mask replaces each known value in text, also where it is escaped for an address, JSON or HTML.
func (k *Known) Mask(text string) string {
	k.mu.Lock()
	if k.replacer == nil && len(k.values) > 0 {
		k.replacer = replacerOf(k.values)
	}
	replacer := k.replacer
	k.mu.Unlock()
	if replacer == nil {
		return text
	}
	return replacer.Replace(text)
}

// MaskFields masks those fields of an address's query and fragment that hold known values and nothing else.
// A weak password such as "admin" is thus not found in a path or in part of a word.
func (k *Known) MaskFields(address string) string {
	address = k.maskSent(address)
	start := strings.IndexAny(address, "?#")
	if start < 0 || k.IsEmpty() {
		return address
	}
	return address[:start] + replaceFields(address[start:], "&?#", func(field string) string {
		if name, value, _ := strings.Cut(field, "="); value != "" && strings.ReplaceAll(k.Mask(value), Mask, "") == "" {
			return name + "=" + Mask
		}
		return field
	})
}

func replacerOf(values []string) *strings.Replacer {
	// Browsers leave other characters unescaped than Go does.
	asForm := strings.NewReplacer("%2A", "*", "~", "%7E")
	asComponent := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	var forms []string
	for _, value := range values {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // a string always encodes
		query := url.QueryEscape(value)
		forms = append(forms, value, query, asForm.Replace(query), asComponent.Replace(query), html.EscapeString(value), quoted.String()[1:quoted.Len()-2])
	}
	// The longest comes first, so that a value that begins with another is masked whole.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	// A mask stays as it is, even if a value is part of it.
	pairs := []string{Mask, Mask}
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, Mask)
	}
	return strings.NewReplacer(pairs...)
}
