package selector

import (
	"errors"
	"fmt"
	"strings"

	"github.com/drover-browser/drover/internal/textfit"
)

// topLevel returns text with all that is quoted, escaped or in brackets replaced by underscores,
// which leaves the structure at the same offsets. It fails on what is not closed.
func topLevel(text string, backslashEscapes bool) (string, error) {
	out := []byte(text)
	var open []byte
	for i := 0; i < len(text); i++ {
		from, inside := i, len(open) > 0
		switch c := text[i]; {
		case c == '\\' && backslashEscapes:
			i, inside = escapeEnd(text, i), true
		case c == '"' || c == '\'':
			end := closingQuote(text, i)
			if !backslashEscapes {
				end = i + 1 + strings.IndexByte(text[i+1:], c)
			}
			if end <= i {
				return "", fmt.Errorf("a %c is not closed", c)
			}
			i, inside = end, true
		case c == '(' || c == '[':
			if open, inside = append(open, c), true; len(open) > MaxNesting {
				return "", fmt.Errorf("brackets are nested %w of %d", ErrLimit, MaxNesting)
			}
		case c == ')' || c == ']':
			if !inside || (open[len(open)-1] == '(') != (c == ')') {
				return "", fmt.Errorf("a %c closes nothing", c)
			}
			open = open[:len(open)-1]
		}
		for ; inside && from <= i; from++ {
			out[from] = '_'
		}
	}
	if len(open) > 0 {
		return "", fmt.Errorf("a %c is not closed", open[len(open)-1])
	}
	return string(out), nil
}

// escapeEnd returns the last byte of the CSS escape at i. A hexadecimal one may end in a space.
func escapeEnd(text string, i int) int {
	end := i
	for end+1 < len(text) && end-i < 6 && strings.IndexByte("0123456789abcdefABCDEF", text[end+1]) >= 0 {
		end++
	}
	if end+1 < len(text) && (end == i || text[end+1] == ' ') {
		end++
	}
	return end
}

func parseXPath(path string) (Step, error) {
	_, err := topLevel(path, false)
	return Step{Kind: XPath, Value: path}, err
}

// parseCSS catches slips of structure. Whether each pseudo-class exists is for the browser to say.
func parseCSS(css string) (Step, error) {
	outline, err := topLevel(css, true)
	if err != nil {
		return Step{}, err
	}
	if prefix, _, found := strings.Cut(outline, "="); found {
		return Step{}, fmt.Errorf("%s= is not a known prefix, and the step is not CSS%s",
			textfit.Cut(prefix, 30), textfit.Suggest(prefix, strings.Fields(prefixes)))
	}
	if i := strings.IndexAny(outline, "!\"$%&/;<?@^`{}"); i >= 0 {
		return Step{}, fmt.Errorf("%c has no meaning in CSS there; for text, write text=…", css[i])
	}
	step := Step{Kind: CSS, Value: css}
	offset := 0
	for alternative := range strings.SplitSeq(outline, ",") {
		chain, err := descendants(css[offset:offset+len(alternative)], alternative)
		if err != nil {
			return Step{}, err
		}
		if len(chain) > 1 && strings.IndexByte(">+~", chain[0][0]) < 0 {
			step.Chains = append(step.Chains, chain)
		}
		offset += len(alternative) + 1
	}
	return step, nil
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' }

// descendants cuts one selector at its descendant combinators.
func descendants(css, outline string) ([]string, error) {
	var chain []string
	start, last := -1, byte(0)
	for i := range len(outline) {
		c := outline[i]
		if isSpace(c) {
			continue
		}
		combinator, afterCombinator := strings.IndexByte(">+~", c) >= 0, strings.IndexByte(">+~", last) >= 0
		if combinator && afterCombinator {
			return nil, errors.New("two combinators follow each other")
		}
		if (c == '#' || c == '.') && (i+1 == len(outline) || !startsName(css[i+1])) {
			return nil, fmt.Errorf("%c must be followed by a name that does not start with a digit; id=… takes any id", c)
		}
		if start >= 0 && isSpace(outline[i-1]) && !combinator && !afterCombinator {
			chain, start = append(chain, strings.TrimSpace(css[start:i])), -1
		}
		if start < 0 {
			if c >= '0' && c <= '9' {
				return nil, errors.New("a number is no selector; wait takes an element, a text or a script, and never sleeps")
			}
			start = i
		}
		last = c
	}
	if start < 0 || strings.IndexByte(">+~:", last) >= 0 {
		return nil, errors.New("the selector is not finished")
	}
	return append(chain, strings.TrimSpace(css[start:])), nil
}

func startsName(c byte) bool {
	return c >= 0x80 || c == '_' || c == '-' || c == '\\' || (c|0x20 >= 'a' && c|0x20 <= 'z')
}
