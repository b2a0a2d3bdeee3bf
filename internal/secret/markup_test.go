package secret_test

import (
	"html"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/testbed/property"
)

// harmlessPieces make broken markup of every kind, and in no order spell a secret's name.
const harmlessPieces = `<|>|/|=|"|'| |&lt;|&amp;|&|<!--|-->|é|İ|` + "\xff|\n|" +
	`<input |<meta |<label |<label>|</label>|<select |</select>|<option selected>|<textarea |</textarea>|<div |</div>|<script>|</script>|` +
	`<iframe srcdoc=|<iframe srcdoc="| contenteditable | role=textbox | value=| value="1"| content=1 | for=city | id=city | name=city `

func markupOf(pieces string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(strings.Split(pieces, "|")), 0, 60), func(drawn []string) string { return "<p>" + strings.Join(drawn, "") })
}

func TestMarkupWithoutASecretStaysAsItIs(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		for _, page := range rapid.SliceOfN(markupOf(harmlessPieces), 20, 20).Draw(t, "pages") {
			if served, live := secret.Body("text/html", page), secret.HTML(page); served != page || live != page {
				t.Fatalf("%q became %q and %q", page, served, live)
			}
		}
	})
}

func TestASecretFieldIsMaskedWhateverFollowsIt(t *testing.T) {
	fields := rapid.SampledFrom([]string{
		`<input value="PLANTED" type=password>`, `<input type=hidden value=PLANTED>`, `<meta name=csrf-token content='PLANTED'>`,
		`<textarea name=otp>PLANTED`, `<label>PIN <input value=PLANTED></label>`, `<iframe srcdoc="<input name=pin value=PLANTED>">`,
	})
	rest := markupOf(harmlessPieces + `| type=hidden | name=otp |PIN |token=|<select name=pin>|<textarea id=otp>`)
	property.Check(t, func(t *rapid.T) {
		for _, after := range rapid.SliceOfN(rest, 20, 20).Draw(t, "after") {
			if masked := secret.Body("text/html", fields.Draw(t, "field")+after); strings.Contains(masked, "PLANTED") {
				t.Fatalf("leaked: %q", masked)
			}
		}
	})
}

// At these sizes, a scan that starts over for each repeat outlasts the time that `go test` allows.
func TestRepeatsTakeLinearTime(t *testing.T) {
	inCode := func(text string) string { return secret.Attribute("onclick", text) }
	served := func(text string) string { return secret.Body("text/html", "<p>"+text+">") }
	for _, c := range []struct {
		mask    func(string) string
		bytes   int
		repeats []string
	}{
		{secret.Text, 4 << 20, []string{"?a=", "#a=", "pin=["}},
		{inCode, 4 << 20, []string{"pin=", "cookie=a ", "{pin:a "}},
		{secret.HTML, 512 << 10, []string{"<!--<a b>", "<script><a b>"}},
		{served, 512 << 10, []string{"<", "<a b='", `<a b="'`, "<label>", "<select>", "<textarea>"}},
	} {
		for _, repeat := range c.repeats {
			if masked := c.mask(strings.Repeat(repeat, c.bytes/len(repeat))); strings.Contains(masked, secret.Mask) {
				t.Errorf("repeats of %q hold no secret, and were masked", repeat)
			}
		}
	}
}

func TestWhatIsNestedTooDeeplyIsMaskedUnread(t *testing.T) {
	for kind, wrap := range map[string]func(string) string{
		"text/html":        func(inner string) string { return `<iframe srcdoc="` + html.EscapeString(inner) + `">` },
		"application/json": func(inner string) string { return `{"a":` + strconv.Quote(inner) + `}` },
	} {
		body := "innermost"
		for depth := 1; depth <= 12; depth++ {
			body = wrap(body)
			masked := secret.Body(kind, body)
			if (depth <= 8 && masked != body) || (depth == 12 && strings.Contains(masked, "innermost")) {
				t.Errorf("%s at depth %d: %.200s", kind, depth, masked)
			}
		}
	}
}

func TestAMaskEndsWithItsScriptOrComment(t *testing.T) {
	const page, want = `<!-- token='a--><script>pin="b</script>c`, `<!-- token='[secret]--><script>pin="[secret]</script>c`
	if got := secret.HTML(page); got != want {
		t.Errorf("got %s", got)
	}
}
