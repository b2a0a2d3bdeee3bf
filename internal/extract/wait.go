package extract

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/textfit"
)

const (
	// A page that has turned must hold still for stillWait, and for doubtWait when it may be half drawn.
	stillWait = 20 * time.Millisecond
	doubtWait = 400 * time.Millisecond
	// Rows that are there wait this long for open requests, which may be no more than the page's polling.
	requestWait = 2 * time.Second
	// A feed has ended when this long at its end brings nothing, and it shows no sign of loading.
	feedWait = 1500 * time.Millisecond
	// A list that nobody called a feed gets this long to show that it is one.
	probeWait = 120 * time.Millisecond
	// A first page is read a second time to see whether it is still growing, unless it is longer than this.
	maxReadTwice = 5000
)

// pace is what has been learned of how a site draws its pages.
type pace struct {
	// gradual is set once a page has changed after it first looked ready.
	gradual bool
	slowest time.Duration
}

// record is the values of one row, in the page's own order.
type record []*string

func (r record) at(column int) string {
	if column >= len(r) || r[column] == nil {
		return ""
	}
	return *r[column]
}

func (r record) equals(other record) bool {
	return slices.EqualFunc(r, other, func(a, b *string) bool { return a == b || (a != nil && b != nil && *a == *b) })
}

// batch is some records; see extractBegin and extractMore.
type batch struct {
	Records  []record  `json:"records"`
	Headings []*string `json:"headings"`
	// Continued is set when the page only added to what was read.
	Continued bool   `json:"continued"`
	Virtual   bool   `json:"virtual"`
	Loading   bool   `json:"loading"`
	Mark      *mark  `json:"mark"`
	Done      bool   `json:"done"`
	Waiting   string `json:"waiting"`
}

// mark is where a page or batch ends, from which the engine can tell one that only adds to it.
type mark struct {
	Count int    `json:"count"`
	First string `json:"first"`
	Last  string `json:"last"`
}

// size is the number of rows that are drawn, of which Records may be only the first.
func (b batch) size() int {
	if b.Mark == nil {
		return len(b.Records)
	}
	return b.Mark.Count
}

func (b batch) hash() uint64 {
	sum := fnv.New64a()
	// How many rows a virtual list draws at first can vary.
	for _, r := range b.Records[:min(len(b.Records), map[bool]int{true: 5, false: len(b.Records)}[b.Virtual])] {
		for column := range r {
			_, _ = sum.Write([]byte(r.at(column) + "\x00")) // a hash takes everything
		}
	}
	return sum.Sum64()
}

// isPage reports whether the batch shows the same records as the start of another page. Values that tick by themselves
// do not make a new page: it is enough that half of the columns which tell the records apart are unchanged.
func (b batch) isPage(page batch) bool {
	rows := min(len(b.Records), len(page.Records))
	if rows == 0 || (!b.Virtual && len(b.Records) < len(page.Records)) {
		return len(b.Records) == len(page.Records)
	}
	telling, unchanged := 0, 0
	for column := range page.Records[0] {
		values, same := map[string]bool{}, true
		for i := range rows {
			values[page.Records[i].at(column)], same = true, same && page.Records[i].at(column) == b.Records[i].at(column)
		}
		if len(values) == rows && rows > 1 && !page.countsRows(column) {
			if telling++; same {
				unchanged++
			}
		}
	}
	return slices.EqualFunc(b.Records[:rows], page.Records[:rows], record.equals) || (unchanged > 0 && 2*unchanged >= telling)
}

// countsRows reports whether a column holds 1, 2, 3 and so on, which may start again on each page.
func (b batch) countsRows(column int) bool {
	last := len(b.Records) - 1
	isNumbered := func(row int) bool { return strings.TrimSuffix(b.Records[row].at(column), ".") == strconv.Itoa(row+1) }
	hasLetters := func(value *string) bool { return value != nil && strings.ContainsFunc(*value, unicode.IsLetter) }
	return isNumbered(0) && isNumbered(last) && slices.ContainsFunc(b.Records[0][column+1:], hasLetters)
}

// mayBeHalfDrawn reports whether a new page has fewer rows than the last, or some of its rows still.
func (b batch) mayBeHalfDrawn(last batch) bool {
	for i := range min(len(b.Records), len(last.Records)) {
		if !b.Continued && b.Records[i].equals(last.Records[i]) {
			return true
		}
	}
	return len(b.Records) < len(last.Records)
}

// isFurtherThan reports whether more has been drawn since an earlier look, and not only values have ticked.
func (b batch) isFurtherThan(earlier, lastPage batch) bool {
	return b.size() != earlier.size() ||
		(b.hash() != earlier.hash() && (!b.isPage(earlier) || earlier.mayBeHalfDrawn(lastPage) || earlier.hasBlanks()))
}

func (b batch) hasBlanks() bool {
	return slices.ContainsFunc(b.Records, func(r record) bool {
		return slices.ContainsFunc(r, func(value *string) bool { return value == nil || *value == "" })
	})
}

func (r *reader) begin(ctx context.Context, feed bool) (b batch, err error) {
	with := map[string]any{"target": r.within, "fields": r.fields, "after": r.mark, "limit": r.wanted(), "feed": feed}
	err = r.tab.Ask(ctx, r.way, "extractBegin", with, &b)
	return b, err
}

// await looks at the list until ready accepts it and it then holds still, or until giveUp says so. It returns what it saw last.
func (r *reader) await(
	ctx context.Context, feed bool, ready func(batch) bool, giveUp func(b batch, waited time.Duration) bool,
) (b batch, ok bool, err error) {
	var last batch
	var readyAt, stillSince time.Time
	for began, pause := time.Now(), 5*time.Millisecond; ; pause = min(pause*3/2, 50*time.Millisecond) {
		// A request that ends during the look may be answered only after it.
		wasLoading := r.tab.Loading()
		if b, err = r.begin(ctx, feed); err != nil && !mayPass(err) {
			return b, false, err
		}
		now := time.Now()
		if err == nil && ready(b) {
			switch {
			case last.Records == nil:
				readyAt, stillSince, r.pace.slowest = now, now, max(r.pace.slowest, now.Sub(began))
			case b.isFurtherThan(last, r.head) && now.Sub(began) < r.timeout:
				r.pace.gradual, stillSince = true, now
			}
			busy := (wasLoading || r.tab.Loading() || b.Loading) && now.Sub(readyAt) < requestWait
			if last = b; b.Virtual || (!busy && now.Sub(stillSince) >= r.stillFor(b)) {
				return b, true, nil
			}
		} else if last = (batch{}); giveUp(b, now.Sub(began)) {
			return b, false, err
		}
		if err := notify.Sleep(ctx, pause); err != nil {
			return b, false, err
		}
	}
}

func (r *reader) stillFor(b batch) time.Duration {
	switch {
	case r.pace.gradual || (r.pages > 0 && b.mayBeHalfDrawn(r.head)):
		return doubtWait
	case r.pages == 0 && b.size() == 1 && b.hasBlanks():
		return doubtWait // what a lone record lacks, a script may still be about to draw
	case r.pages == 0 && (b.size() < 2 || b.size() > maxReadTwice):
		return 0
	case r.pages == 1:
		return probeWait // the first turn shows how the site draws
	}
	return stillWait
}

func hasValues(b batch) bool {
	return slices.ContainsFunc(b.Records, func(r record) bool {
		return slices.ContainsFunc(r, func(value *string) bool { return value != nil })
	})
}

// isDrawn reports whether there are records, and they are not stand-ins for others that are being loaded.
func isDrawn(b batch) bool { return hasValues(b) && (!b.Loading || b.Continued) }

func (r *reader) awaitFirst(ctx context.Context) (batch, error) {
	b, ok, err := r.await(ctx, false, isDrawn, func(b batch, waited time.Duration) bool {
		isEmpty := b.Headings != nil && len(b.Records) == 0 && !b.Loading && !r.tab.Loading()
		return waited > r.timeout || (isEmpty && waited > feedWait)
	})
	switch {
	case ok || (err != nil && !mayPass(err)):
		return b, err
	case err != nil || b.Loading || len(b.Records) == 0:
		return b, cmp.Or(r.blame(ctx, "the list"), err, r.stillLoading(b, "the list"))
	}
	return b, fault.Errorf(fault.NoMatch, "no record has any of the fields").
		WithHint("a field's target is looked for inside each record; extract without --field shows targets that work")
}

func (r *reader) stillLoading(b batch, what string) error {
	if !b.Loading {
		return nil
	}
	return fault.Errorf(fault.Timeout, "%s had not finished loading after %s", what, r.timeout).WithHint("raise --timeout")
}

func (r *reader) isNew(b batch) bool { return isDrawn(b) && (b.Continued || !b.isPage(r.head)) }

// awaitTurn waits for the page that a click on Next should bring.
func (r *reader) awaitTurn(ctx context.Context) (*batch, error) {
	page := fmt.Sprintf("page %d", r.pages+1)
	var blamed error
	b, ok, err := r.await(ctx, false, r.isNew, func(b batch, waited time.Duration) bool {
		// A page may try again by itself, so a refusal gets some time too.
		if waited > min(feedWait, r.timeout) && !r.tab.Loading() && !b.Loading || waited > r.timeout {
			blamed = r.blame(ctx, page)
		}
		return blamed != nil || waited > r.timeout
	})
	if ok {
		if refused := r.tab.Refused(ctx); refused != nil && (refused.IsDocument || len(b.Records) < min(2, len(r.head.Records))) {
			return nil, refused.explain(page)
		}
		return &b, nil
	}
	switch {
	case blamed != nil || (err != nil && !mayPass(err)):
		return nil, cmp.Or(blamed, err)
	case b.Loading:
		return nil, r.stillLoading(b, page)
	}
	// The last Next can lead to no more rows, and then go.
	if control, _ := r.findNext(ctx); control == "" && err == nil && len(b.Records) == 0 {
		return nil, nil
	}
	if err != nil || len(b.Records) == 0 && !b.Continued {
		return nil, fault.Errorf(fault.NoMatch, "%s, at %s, does not have the list", page, r.tab.URL()).
			WithHint("take a snapshot to see what it has")
	}
	return nil, fault.Errorf(fault.NotApplied, "a click on %s changed nothing: the rows are still those of page %d after %s",
		textfit.Quote(r.Next), r.pages, r.timeout).
		WithHint("the rows so far may be all; otherwise check --next, or raise --timeout")
}

// awaitFeed scrolls to the end of the list, and returns what that brings, or nil.
func (r *reader) awaitFeed(ctx context.Context, asked bool) (*batch, error) {
	r.tab.Watch()
	moved := false
	if err := r.tab.Continue(ctx, "extractReachEnd", nil, &moved); err != nil || (!moved && !asked && !r.head.Virtual) {
		return nil, err
	}
	quiet := probeWait
	if asked {
		quiet = max(feedWait, 3*r.pace.slowest)
	}
	var busyAt time.Duration
	b, ok, err := r.await(ctx, true, r.isNew, func(b batch, waited time.Duration) bool {
		if b.Loading || (r.tab.Loading() && (asked || waited < requestWait)) {
			busyAt = waited
		}
		return waited > max(r.timeout, quiet) || waited-busyAt > quiet
	})
	if ok {
		return &b, nil
	}
	batch := fmt.Sprintf("the rows after row %d", r.count)
	if !asked {
		return nil, r.stillLoading(b, batch)
	}
	b.Loading = b.Loading || r.tab.Loading()
	return nil, cmp.Or(r.blame(ctx, batch), err, r.stillLoading(b, batch))
}

// blame returns what else the tab shows to be wrong when rows did not come, or nil.
func (r *reader) blame(ctx context.Context, what string) error {
	if asksForPassword(ctx, r.tab) && r.pages > 0 {
		return errLogin(what, r.tab)
	}
	if refused := r.tab.Refused(ctx); refused != nil {
		return refused.explain(what)
	}
	return nil
}

func asksForPassword(ctx context.Context, tab Tab) (asks bool) {
	err := tab.Ask(ctx, "", "extractAsksForPassword", nil, &asks)
	return err == nil && asks
}

func errLogin(what string, tab Tab) error {
	return fault.Errorf(fault.StateInvalid, "a login page came in place of %s, at %s", what, tab.URL()).WithHint("sign in, and extract again")
}

func (f *Refusal) explain(what string) error {
	why := f.Reason
	if f.Status != 0 {
		why = fmt.Sprintf("HTTP %d %s", f.Status, http.StatusText(f.Status))
	}
	e := fault.Errorf(fault.NavigationFailed, "%s did not come: %s from %s", what, why, f.URL).With("status", f.Status)
	if f.RetryAfter != "" {
		return e.WithHint("the server asks for a wait (Retry-After: %s)", textfit.Line(textfit.Cut(f.RetryAfter, 40)))
	}
	return e.WithHint("`net list` shows the request")
}
