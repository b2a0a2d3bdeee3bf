package extract

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/drover-browser/drover/internal/fault"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/textfit"
)

// ending is how the reading of one list ended.
type ending struct {
	pages int
	// stopped is why the list is not whole, though nothing failed.
	stopped string
	sawNext bool
	footer  []Row
	failed  []Failure
}

// reader reads one list in one tab, through all its pages.
type reader struct {
	*job
	ending
	tab   Tab
	emit  func(Row) error
	count int
	// head is the first batch of the page that is being read, and mark where the reading of that page has got to.
	head batch
	mark *mark
	// seen holds the number of each page, by the hash of its first batch.
	seen map[uint64]int
	// declared is what the pages have said of their size. eachAgrees is set while each has had as many rows as it said.
	declared    []int
	eachAgrees  bool
	onPage      int
	pace        pace
	nextWasLink bool
}

// signs is what a page says of the list that has been read; see extractEnd.
type signs struct {
	Declared   []int    `json:"declared"`
	Pager      string   `json:"pager"`
	Numbered   bool     `json:"numbered"`
	Footer     []record `json:"footer"`
	LaterPages string   `json:"laterPages"`
	Beside     string   `json:"beside"`
	Columns    int      `json:"columns"`
	Feed       bool     `json:"feed"`
}

func (j *job) read(ctx context.Context, tab Tab, emit func(Row) error) (ending, error) {
	if err := j.decide(ctx, tab); err != nil {
		return ending{}, err
	}
	r := &reader{job: j, tab: tab, emit: emit, seen: map[uint64]int{}, eachAgrees: true}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = tab.Continue(ctx, "extractRestore", nil, nil) // a document that has gone has nothing to put back
	}()
	err := r.readPages(ctx)
	return r.ending, err
}

func (r *reader) readPages(ctx context.Context) error {
	first, err := r.awaitFirst(ctx)
	for next := &first; err == nil; {
		var said signs
		if said, err = r.readPage(ctx, *next); err != nil {
			return err
		}
		if next, err = r.turn(ctx, said); next == nil && err == nil {
			return r.judge(said)
		}
	}
	return err
}

// wanted is how many more records to ask for. One past the limit shows whether that cut anything off.
func (r *reader) wanted() int {
	if r.MaxRows == 0 {
		return math.MaxInt32
	}
	return max(1, r.MaxRows-r.count+1)
}

func (r *reader) readPage(ctx context.Context, first batch) (said signs, err error) {
	if !first.Continued {
		if earlier := r.seen[first.hash()]; earlier > 0 {
			return said, fault.Errorf(fault.StateInvalid, "the pages go round in a loop: page %d has the rows of page %d", r.pages+1, earlier).
				WithHint("the rows so far may be all; --max-pages %d stops before the loop", r.pages)
		}
		r.seen[first.hash()], r.head, r.onPage = r.pages+1, first, 0
	}
	r.pages, r.mark = r.pages+1, first.Mark
	places := r.layoutOf(first, r.tab.Mask)
	if err := r.drain(ctx, places); err != nil {
		return said, err
	}
	if err := r.tab.Continue(ctx, "extractEnd", map[string]any{"count": r.onPage}, &said); err != nil {
		return said, err
	}
	r.footer = nil
	for _, values := range said.Footer {
		if row, err := r.row(values, places, r.tab.Mask); err == nil {
			r.footer = append(r.footer, row)
		}
	}
	if r.eachAgrees = r.eachAgrees && slices.Contains(said.Declared, r.onPage); len(said.Declared) > 0 {
		r.declared = said.Declared
	}
	if first.Virtual && said.Columns > len(places) {
		r.stopped = fmt.Sprintf("the grid declares %d columns, and %d were found", said.Columns, len(places))
	}
	if said.Beside != "" {
		r.stopped = "the rows go on in a table beside this one: '" + said.Beside + "'"
	}
	return said, nil
}

// drain takes the rest of a page's records from the engine, which scrolls through them if it must.
func (r *reader) drain(ctx context.Context, places layout) error {
	trust := false
	for since := time.Now(); ; {
		var more batch
		if err := r.tab.Continue(ctx, "extractMore", map[string]any{"limit": min(r.wanted(), 1000), "trust": trust}, &more); err != nil {
			return err
		}
		for _, values := range more.Records {
			row, err := r.row(values, places, r.tab.Mask)
			if err == nil {
				err = r.emit(row)
			}
			if err != nil {
				return err
			}
			r.count, r.onPage, since = r.count+1, r.onPage+1, time.Now()
		}
		if more.Done {
			return nil
		}
		waited := time.Since(since)
		trust = more.Waiting == "doubt" && waited > doubtWait && (!r.tab.Loading() || waited > r.timeout/2)
		if waited > max(r.timeout, 2*doubtWait) {
			return cmp.Or(r.blame(ctx, "the rows after row "+strconv.Itoa(r.count)), error(
				fault.Errorf(fault.Timeout, "the list has room for rows after row %d, but had not drawn them after %s", r.count, r.timeout).
					WithHint("raise --timeout")))
		}
	}
}

// turn brings the next page or batch. It returns nil at the end.
func (r *reader) turn(ctx context.Context, said signs) (*batch, error) {
	atLimit := r.pages == r.MaxPages
	stop := func(why string) (*batch, error) {
		r.stopped = cmp.Or(r.stopped, why)
		return nil, nil
	}
	limit := fmt.Sprintf("the limit of %d pages was reached", r.pages)
	if r.Scroll {
		if more, err := r.awaitFeed(ctx, true); more != nil && atLimit {
			return stop(limit)
		} else if more != nil && !more.Continued {
			r.stopped = cmp.Or(r.stopped, fmt.Sprintf("scrolling replaced the rows after row %d, so some may be missing there", r.count))
			return more, nil
		} else if more != nil || err != nil {
			return more, err
		}
	}
	if r.Next != "" {
		control, err := r.findNext(ctx)
		if control == "" && (said.Numbered || (!r.sawNext && said.Pager != "")) {
			return stop(pagerAdvice(said.Pager))
		} else if control == "" || err != nil {
			return nil, err
		} else if atLimit {
			return stop(limit)
		}
		r.tab.Watch()
		if err := r.tab.Click(ctx, control); err != nil {
			return nil, err
		}
		return r.awaitTurn(ctx)
	}
	const feedAdvice = "the list loads more at its end: add --scroll"
	switch agrees := slices.Contains(r.declared, r.count); {
	case said.Pager != "":
		return stop(pagerAdvice(said.Pager))
	case said.LaterPages != "":
		return stop("the page says " + textfit.Quote(said.LaterPages) + ": add --next with what turns it")
	case r.Scroll || agrees:
	case said.Feed || slices.Contains(r.declared, -1):
		return stop(feedAdvice)
	case r.count > 2:
		if more, err := r.awaitFeed(ctx, false); more != nil || err != nil {
			return stop(feedAdvice)
		}
	}
	return nil, nil
}

func pagerAdvice(target string) string {
	return "the list has further pages: add --next '" + target + "'"
}

// findNext returns the target to click, or "" once the control has stayed gone or disabled for a while.
func (r *reader) findNext(ctx context.Context) (string, error) {
	for began := time.Now(); ; {
		var control struct {
			State  string `json:"state"`
			Nth    *int   `json:"nth"`
			IsLink bool   `json:"isLink"`
		}
		if err := r.tab.Ask(ctx, r.Next, "extractNext", map[string]any{"wasLink": r.nextWasLink}, &control); err != nil {
			return "", err
		}
		r.nextWasLink = r.nextWasLink || control.IsLink
		r.sawNext = r.sawNext || control.State != "gone" || slices.Contains(r.declared, r.count)
		switch waited := time.Since(began); {
		case control.State == "on" && control.Nth != nil:
			return r.Next + " >> nth=" + strconv.Itoa(*control.Nth), nil
		case control.State == "on":
			return r.Next, nil
		case waited > max(doubtWait, 2*r.pace.slowest) && (!r.tab.Loading() || waited > requestWait),
			r.count > 0 && r.pages > 1 && slices.Contains(r.declared, r.count):
			return "", nil
		}
		if err := notify.Sleep(ctx, 20*time.Millisecond); err != nil {
			return "", err
		}
	}
}

// judge compares the count with what the pages declared, once no more can be had.
func (r *reader) judge(said signs) error {
	if r.stopped != "" || len(r.declared) == 0 || r.declared[0] < 0 || slices.Contains(r.declared, r.count) || r.eachAgrees {
		return nil
	}
	why := fmt.Sprintf("the page declares %d rows, and %d were found", r.declared[0], r.count)
	if r.Next == "" && !r.Scroll && !r.head.Virtual {
		r.stopped = why
		return nil
	}
	return fault.Errorf(fault.StateInvalid, "%s", why).WithHint("%s", map[bool]string{
		true: "start from the first page, and see whether the list changed meanwhile", false: pagerAdvice(said.Pager),
	}[said.Pager == ""])
}
