package drover

import (
	"context"
)

// Outcome is what calls set off, and what happened in their context since the last one. Addresses have their secrets masked.
type Outcome struct {
	// Navigated is the page's new address.
	Navigated string `json:"navigated,omitempty"`
	// Loading is set when the page is parsed but has not finished loading.
	Loading bool `json:"loading,omitempty"`
	// Closed is set when the action closed its own tab.
	Closed    bool        `json:"closed,omitempty"`
	Opened    []Tab       `json:"opened,omitempty"`
	Dialog    *Dialog     `json:"dialog,omitempty"`
	Downloads []Download  `json:"downloads,omitempty"`
	Errors    []PageError `json:"pageErrors,omitempty"`
	// Pending lists requests that an action started and that were still open when it returned.
	Pending []string `json:"pending,omitempty"`
	Note    string   `json:"note,omitempty"`

	// Field is what the control holds after Fill, Clear or Select, if that could be read.
	Field *FieldValue `json:"-"`
	// Usage, if the caller sets it, is filled by the calls.
	Usage *Usage `json:"-"`
}

// FieldValue is what a control holds after an action.
type FieldValue struct {
	// Value is masked when the field is a secret one.
	Value string
	// Changed is set when the page reformatted what it was given.
	Changed bool
	Secret  bool
}

type outcomeKey struct{}

// Record returns a context whose calls add to the returned outcome. Use it for one call at a time.
func Record(ctx context.Context) (context.Context, *Outcome) {
	outcome := &Outcome{}
	return context.WithValue(ctx, outcomeKey{}, outcome), outcome
}

// An outcome lists at most this many of each kind of thing.
const few = 5

func keepFew[T any](list []T, more ...T) []T {
	return append(list, more[:min(len(more), max(0, few-len(list)))]...)
}

// take moves the news into the outcome.
func (o *Outcome) take(news *Outcome) {
	o.Opened = keepFew(o.Opened, news.Opened...)
	o.Downloads = keepFew(o.Downloads, news.Downloads...)
	o.Errors = keepFew(o.Errors, news.Errors...)
	*news = Outcome{}
}
