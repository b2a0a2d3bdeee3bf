package drover

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/drover-browser/drover/internal/snapshot"
)

// DefaultMaxNodes is a snapshot's budget of controls, headings and frames.
const DefaultMaxNodes = 80

// Unbounded lifts every budget of a snapshot, when given as MaxNodes.
const Unbounded = -1

// SnapshotOptions widen or narrow a snapshot.
type SnapshotOptions struct {
	// MaxNodes is [DefaultMaxNodes] when 0.
	MaxNodes int
	// Offset skips that many nodes, in the order of importance: what is on screen, then what follows it.
	Offset int
	// MaxDepth keeps that many levels of indentation; 0 keeps all.
	MaxDepth int
	// Grep keeps the lines that mention a text, in any case, with their containers and the controls of their row.
	Grep string
	// All adds prose, pictures, lists and tables.
	All bool
}

// Snapshot is an outline of a page in which each control has a ref.
type Snapshot struct {
	Text string
	// Truncated is set when something was left out. The last line of Text says how to get it.
	Truncated bool

	url, title string
	lines      []snapshot.Line
}

// Title returns the page's title at the time of the snapshot.
func (s Snapshot) Title() string { return s.title }

// YAML returns the snapshot as a YAML tree, and the number of refs in it.
func (s Snapshot) YAML() (data []byte, refs int) {
	for i := range s.lines {
		if !s.lines[i].IsText() {
			refs++
		}
	}
	return snapshot.YAML(s.title, s.url, s.lines), refs
}

// DiffSnapshots compares two results of [Snapshot.YAML], ignoring refs and the focus, and returns the lines that differ, after "- " or "+ ".
func DiffSnapshots(before, after []byte) ([]string, error) {
	changes, err := snapshot.Diff(before, after)
	if err != nil {
		return nil, Errorf(InvalidArgument, "%w", err).WithHint("`snapshot --save` saves one")
	}
	return changes, nil
}

// Snapshot outlines the page, frames and open shadow roots included.
func (p *Page) Snapshot(ctx context.Context, options SnapshotOptions) (Snapshot, error) {
	return p.Root().Snapshot(ctx, options)
}

// Snapshot outlines the first match.
func (l Locator) Snapshot(ctx context.Context, options SnapshotOptions) (taken Snapshot, err error) {
	err = l.page.do(ctx, l.named("snapshot"), func(op *operation) error {
		out, err := op.outline(l, options.request())
		if err != nil {
			return err
		}
		taken = out.render(options)
		if len(l.steps) == 0 {
			op.page.noteSnapshot(out, options)
		}
		op.pruneRefs(out.doc)
		return nil
	})
	return taken, err
}

func (o SnapshotOptions) budget() int { return max(0, cmp.Or(o.MaxNodes, DefaultMaxNodes)) }

func (o SnapshotOptions) request() outlineRequest {
	return outlineRequest{maxNodes: o.budget(), offset: max(0, o.Offset), maxDepth: o.MaxDepth, grep: o.Grep, all: o.All}
}

func (o *outline) render(options SnapshotOptions) Snapshot {
	textLimit := 200
	if options.budget() == 0 {
		textLimit = math.MaxInt
	} else if options.All || options.Grep != "" {
		textLimit = 500
	}
	lines, next := snapshot.Shown(o.Lines), max(0, options.Offset)+o.share
	if options.budget() > 0 && !options.All && options.Grep == "" {
		lines = snapshot.Terse(lines)
		if o.More && !o.framed && options.budget() == DefaultMaxNodes && options.Offset <= 0 {
			lines, next = snapshot.Fit(lines, o.OnScreen, next)
		}
	}
	var text strings.Builder
	text.WriteString(snapshot.Header(o.Title, o.URL))
	text.WriteString(snapshot.Render(lines, textLimit))
	note := func(when bool, words string) {
		if when {
			text.WriteString("\n" + words)
		}
	}
	note(len(lines) == 0 && options.Grep != "", "(nothing matches)")
	note(len(lines) == 0 && options.Grep == "" && options.Offset > 0, "(nothing is past this offset)")
	note(o.Modal, "(a modal dialog is open; what it blocks is left out)")
	note(o.Loading, "(the page is still loading)")
	note(o.More, fmt.Sprintf("… more: --offset %d, --grep TEXT, --selector T or --max-nodes 0", next))
	note(!o.More && o.Trimmed && options.MaxDepth > 0, "… more: a greater --max-depth, or --selector T")
	note(!o.More && o.Trimmed && options.MaxDepth <= 0, "… more: --all, --grep TEXT or --max-nodes 0")
	return Snapshot{Text: text.String(), Truncated: o.More || o.Trimmed, url: o.URL, title: o.Title, lines: lines}
}

// addRecoverySnapshot lets the caller of a stale ref choose another without a further call.
func (op *operation) addRecoverySnapshot(e *Error) {
	op.briefly(grace, func(side *operation) {
		options := SnapshotOptions{MaxNodes: 30}
		if out, err := side.outline(op.page.Root(), options.request()); err == nil {
			e.With("recoverySnapshot", out.render(options).Text)
		}
	})
}
