package drover

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/drover-browser/drover/internal/secret"
	"github.com/drover-browser/drover/internal/textfit"
)

// Expected is a text to compare with: all of it, or a part.
type Expected struct {
	text string
	part bool
}

// Exactly expects the whole text.
func Exactly(text string) Expected { return Expected{text: text} }

// Containing expects a part of the text.
func Containing(part string) Expected { return Expected{text: part, part: true} }

// collapse makes texts compare as they read.
func collapse(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

func verbatim(text string) string { return text }

// compare returns nil if actual is as expected, once both have been through clean. show fits a text for the error.
func (e Expected) compare(actual string, clean, show func(string) string) error {
	wanted, got := clean(e.text), clean(actual)
	if e.part && wanted == "" {
		return Errorf(InvalidArgument, "the part is blank, and every text holds that").WithHint("give the text to look for")
	}
	if got == wanted || (e.part && strings.Contains(got, wanted)) {
		return nil
	}
	wanted, got = textfit.Cut(show(wanted), 300), textfit.Cut(show(got), 300)
	return mismatch(ExpectMismatch, e.worded(wanted), "it is "+textfit.Quote(got)).With("expected", wanted).With("actual", got)
}

func (e Expected) worded(text string) string {
	if e.part {
		return "it to contain " + textfit.Quote(text)
	}
	return textfit.Quote(text)
}

// ExpectVisible polls until a match is visible. Like all assertions it fails with [ExpectMismatch].
func (l Locator) ExpectVisible(ctx context.Context) error {
	return l.page.do(ctx, l.named("expect visible"), func(op *operation) error { return op.awaitState(l, Visible, ExpectMismatch) })
}

// ExpectHidden polls until no match is visible.
func (l Locator) ExpectHidden(ctx context.Context) error {
	return l.page.do(ctx, l.named("expect hidden"), func(op *operation) error { return op.awaitState(l, Hidden, ExpectMismatch) })
}

// ExpectCount polls until there are n matches.
func (l Locator) ExpectCount(ctx context.Context, n int) error {
	return l.page.do(ctx, l.named("expect count"), func(op *operation) error {
		if n < 0 {
			return Errorf(InvalidArgument, "a count is at least 0, not %d", n)
		}
		return op.retry(func() error {
			got, err := op.facts(l, nil, n == 0)
			if err != nil || got.Count == n {
				return err
			}
			return mismatch(ExpectMismatch, strconv.Itoa(n), fmt.Sprintf("%d matched", got.Count)).With("expected", n).With("actual", got.Count)
		})
	})
}

// ExpectEnabled polls until the first visible match is enabled.
func (l Locator) ExpectEnabled(ctx context.Context) error {
	return l.expect(ctx, "enabled", "state", "enabled", func(got facts) error {
		if got.Enabled {
			return nil
		}
		return mismatch(ExpectMismatch, "enabled", spoken(got.Element)+" is disabled")
	})
}

// ExpectChecked polls until the first visible match is checked.
func (l Locator) ExpectChecked(ctx context.Context) error {
	return l.expectChecked(ctx, "checked", "true")
}

// ExpectUnchecked polls until the first visible match is not checked.
func (l Locator) ExpectUnchecked(ctx context.Context) error {
	return l.expectChecked(ctx, "unchecked", "false")
}

func (l Locator) expectChecked(ctx context.Context, word, state string) error {
	return l.expect(ctx, word, "state", word, func(got facts) error {
		switch got.Checked {
		case state:
			return nil
		case "":
			return mismatch(ExpectMismatch, word, spoken(got.Element)+" is not a checkbox, radio button or switch")
		}
		return mismatch(ExpectMismatch, word, spoken(got.Element)+" is not")
	})
}

// ExpectText polls until the first visible match has the text, with white space collapsed.
func (l Locator) ExpectText(ctx context.Context, want Expected) error {
	return l.expect(ctx, "text", "text", want.worded(want.text), func(got facts) error {
		if got.Text == nil {
			return mismatch(ExpectMismatch, want.worded(want.text), got.presence())
		}
		return want.compare(*got.Text, collapse, got.shown)
	})
}

// ExpectValue polls until the first visible match, a field, has the value.
func (l Locator) ExpectValue(ctx context.Context, want Expected) error {
	return l.expect(ctx, "value", "value", "a field", func(got facts) error { return want.compare(got.Value, verbatim, got.shown) })
}

func (f facts) shown(value string) string {
	if f.Secret && value != "" {
		return secret.Mask
	}
	return value
}

func (l Locator) expect(ctx context.Context, name, fact, expected string, check func(facts) error) error {
	return l.page.do(ctx, l.named("expect "+name), func(op *operation) error {
		var got facts
		err := op.retry(func() (err error) {
			if got, err = op.facts(l, args{"want": fact, "preferVisible": true, "lenient": true}, false); err != nil {
				return err
			}
			if got.Count == 0 {
				return mismatch(ExpectMismatch, expected, got.presence())
			}
			return check(got)
		})
		if got.Count == 0 {
			return op.explainMissAs(l, err, ExpectMismatch)
		}
		return err
	})
}

// ExpectURL polls until the page's address is as expected.
func (p *Page) ExpectURL(ctx context.Context, want Expected) error {
	return p.do(ctx, "expect url", func(op *operation) error {
		return op.retry(func() error {
			// Asking the page, not the events, fails on the browser's own error page.
			address, err := p.driver.Run(op.ctx, p.main.id, "location.href")
			if err != nil {
				return err
			}
			err = want.compare(address, verbatim, p.context.maskedURL)
			if failure, ok := errors.AsType[*Error](err); ok && !want.part && !strings.Contains(want.text, ":/") && strings.Contains(address, want.text) {
				return failure.WithHint("give the whole address, or a part of it with --contains")
			}
			return err
		})
	})
}

// ExpectTitle polls until the page's title is as expected.
func (p *Page) ExpectTitle(ctx context.Context, want Expected) error {
	return p.do(ctx, "expect title", func(op *operation) error {
		return op.retry(func() error {
			title, err := op.title()
			if err != nil {
				return err
			}
			return want.compare(title, collapse, verbatim)
		})
	})
}
