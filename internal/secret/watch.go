package secret

import (
	"net/url"
	"strings"
	"unicode"
)

const (
	// A value this long with no meaning of its own is taken for a key.
	opaqueLength = 16
	// A secret that is only guessed from its name is looked for elsewhere if it has a length between these.
	minSeenLength, maxSeenLength = 8, 4096
)

// Watch masks as the functions of this package do, and remembers the secrets that it finds. It masks
// those wherever they come again, also with no name to tell them by. It is safe for concurrent use.
type Watch struct {
	// Entered holds more values to mask. They are kept apart so that a site's many tokens never push a password out.
	Entered *Known
	seen    Known
}

// isKeyLike reports whether a value could not be an ordinary word or number.
func isKeyLike(value string) bool {
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
	return len(value) >= minSeenLength && (mixed || (len(value) >= opaqueLength && !strings.ContainsAny(value, " /")))
}

// note remembers a secret, unless it could be an ordinary word or number.
func (w *Watch) note(value string) {
	if !isKeyLike(value) || len(value) > maxSeenLength || strings.Contains(value, Mask) {
		return
	}
	w.seen.Add(value)
	if decoded, err := url.QueryUnescape(value); err == nil {
		w.seen.Add(decoded)
	}
}

func (w *Watch) masker() *masker { return &masker{found: w.note} }

func (w *Watch) scrub(text string) string {
	return w.Entered.Mask(w.seen.Mask(w.Entered.maskSent(text)))
}

// URL is [URL] with a memory.
func (w *Watch) URL(address string) string { return w.scrub(w.masker().url(address)) }

// Header is [Header] with a memory.
func (w *Watch) Header(name, value string) string { return w.scrub(w.masker().header(name, value)) }

// Body is [Body] with a memory.
func (w *Watch) Body(contentType, body string) string {
	masked := w.masker().body(contentType, body)
	if isCode(contentType) {
		// A weak password such as "test" or "admin" would be found all over a script, and break it.
		return w.seen.Mask(masked)
	}
	return w.scrub(masked)
}

// Text is [Text] with a memory. It adds nothing to it, since free text is weak evidence.
func (w *Watch) Text(text string) string { return w.scrub(Text(text)) }

// Learn returns a function that only looks through a header or, given no name, an address. It is quicker than masking them.
func (w *Watch) Learn() func(name, value string) {
	m := w.masker()
	return func(name, value string) {
		if name == "" {
			m.url(value)
		} else {
			m.header(name, value)
		}
	}
}

// LearnBody only looks through a body.
func (w *Watch) LearnBody(contentType, body string) { w.masker().body(contentType, body) }
