// Package journal keeps a session's most recent console messages, errors and requests, and knows what it has lost.
package journal

import (
	"cmp"
	"slices"

	"github.com/drover-browser/drover/internal/textfit"
)

// The journal's bounds.
const (
	MaxEntries = 500
	MaxBytes   = 512 << 10
	maxText    = 4000
)

// Kind says what an entry is about.
type Kind string

// The kinds of entry. Error covers exceptions, unhandled rejections and console.error.
const (
	Console  Kind = "console"
	Error    Kind = "error"
	Request  Kind = "request"
	Response Kind = "response"
)

// Entry is one thing that a page did.
type Entry struct {
	Seq    int    `json:"seq"`
	Kind   Kind   `json:"kind"`
	Level  string `json:"level,omitempty"`
	Text   string `json:"text,omitempty"`
	Method string `json:"method,omitempty"`
	URL    string `json:"url,omitempty"`
	Line   int    `json:"line,omitempty"`
	Status int    `json:"status,omitempty"`
	Tab    string `json:"tab,omitempty"`
}

func (e *Entry) size() int { return 64 + len(e.Text) + len(e.URL) }

// Journal is a bounded list of entries. Its owner keeps it from concurrent use.
type Journal struct {
	// One queue for each rank of importance: network, console, errors.
	queues       [3][]Entry
	count, bytes int
	cursor       int
	dropped      int
	errorsAdded  int
	// The number of the newest error that is gone, and the cursor when the journal was last cleared.
	lastDroppedError, cleared int
}

func rank(kind Kind) int {
	switch kind {
	case Error:
		return 2
	case Console:
		return 1
	default:
		return 0
	}
}

// Add numbers an entry and keeps it. To make room, network entries go first and errors last.
func (j *Journal) Add(entry Entry) Entry {
	j.cursor++
	entry.Seq = j.cursor
	// Cutting makes a new string, so a long message is not kept alive by its start.
	entry.Text, entry.URL = textfit.Cut(entry.Text, maxText), textfit.Cut(entry.URL, maxText)
	queue := &j.queues[rank(entry.Kind)]
	*queue = append(*queue, entry)
	j.count++
	if entry.Kind == Error {
		j.errorsAdded++
	}
	j.bytes += entry.size()
	for j.count > MaxEntries || j.bytes > MaxBytes {
		j.evict()
	}
	return entry
}

func (j *Journal) evict() {
	queue := &j.queues[slices.IndexFunc(j.queues[:], func(q []Entry) bool { return len(q) > 0 })]
	oldest := (*queue)[0]
	(*queue)[0] = Entry{}
	*queue = (*queue)[1:]
	j.count--
	j.bytes -= oldest.size()
	j.dropped++
	if oldest.Kind == Error {
		j.lastDroppedError = oldest.Seq
	}
}

// Cursor is the number of the newest entry.
func (j *Journal) Cursor() int { return j.cursor }

// Errors returns the errors after a cursor that are still held, and whether others are gone. 0 stands for the last clearing.
func (j *Journal) Errors(since int) (held []Entry, lost bool) {
	since = cmp.Or(since, j.cleared)
	for _, entry := range j.queues[rank(Error)] {
		if entry.Seq > since {
			held = append(held, entry)
		}
	}
	return held, j.lastDroppedError > since
}

// ErrorsAdded counts the errors since the last clearing, held or not.
func (j *Journal) ErrorsAdded() int { return j.errorsAdded }

// Dropped counts the entries that were evicted since the last clearing.
func (j *Journal) Dropped() int { return j.dropped }

// After returns the entries after a cursor in order, and counts those that are gone. 0 stands for the last clearing.
func (j *Journal) After(since int) (held []Entry, gone int) {
	since = cmp.Or(since, j.cleared)
	held = slices.DeleteFunc(slices.Concat(j.queues[:]...), func(e Entry) bool { return e.Seq <= since })
	slices.SortFunc(held, func(a, b Entry) int { return a.Seq - b.Seq })
	return held, max(0, j.cursor-since-len(held))
}

// Clear drops all entries. The numbers go on.
func (j *Journal) Clear() {
	if errors := j.queues[rank(Error)]; len(errors) > 0 {
		j.lastDroppedError = errors[len(errors)-1].Seq
	}
	*j = Journal{cursor: j.cursor, cleared: j.cursor, lastDroppedError: j.lastDroppedError}
}
