package fieldvalue

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Date is a day of the calendar.
type Date struct{ Year, Month, Day int }

func (d Date) String() string { return fmt.Sprintf("%04d-%02d-%02d", d.Year, d.Month, d.Day) }

// Exists reports whether there is such a day.
func (d Date) Exists() bool {
	year, month, day := time.Date(d.Year, time.Month(d.Month), d.Day, 0, 0, 0, 0, time.UTC).Date()
	return d == Date{year, int(month), day}
}

// ParseDate reads a date with a whole year that can mean one day only: 2031-03-09, 9 March 2031 or 25/03/2031, but not 09/03/2031.
func ParseDate(text string) (Date, bool) {
	dates, rest := readings(text, false)
	if len(dates) != 1 || len(rest) > 0 {
		return Date{}, false
	}
	return dates[0], true
}

// ShowsDate reports whether a text can be read as a date, in any order of day and month. A time may follow.
func ShowsDate(text string, date Date) bool {
	dates, _ := readings(text, true)
	return slices.ContainsFunc(dates, func(d Date) bool { return d == date || d == Date{date.Year % 100, date.Month, date.Day} })
}

// sameDate reports whether got is the day that wanted is, written another way and with no other time of day than midnight.
func sameDate(wanted, got string) bool {
	date, ok := ParseDate(wanted)
	_, rest := readings(got, true)
	return ok && ShowsDate(got, date) && !slices.ContainsFunc(rest, func(n int) bool { return n != 0 })
}

// IsMoment reports whether a text is written as a date, a time of day or both, even if it can mean several, or none.
func IsMoment(text string) bool {
	dates, _ := readings(text, false)
	_, isTime := secondsOf(text)
	return isTime || (len(dates) > 0 && len(text) <= 32) || dateShape().MatchString(text)
}

var dateShape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})$`)
})

// secondsOf reads a time of day.
func secondsOf(text string) (int, bool) {
	text = strings.ToUpper(strings.Join(strings.Fields(text), ""))
	for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3:04:05PM"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t.Hour()*3600 + t.Minute()*60 + t.Second(), true
		}
	}
	return 0, false
}

// sameMoment reports whether two texts are one time of day, or the same numbers of a date but for zeros in front.
func sameMoment(wanted, got string) bool {
	if a, isTime := secondsOf(wanted); isTime {
		b, isTime := secondsOf(got)
		return isTime && a == b
	}
	a, restA := readings(wanted, false)
	b, restB := readings(got, false)
	hasWords := strings.ContainsFunc(wanted+got, unicode.IsLetter)
	return len(a) > 0 && !hasWords && slices.Equal(a, b) && slices.Equal(withoutZeroSeconds(restA), withoutZeroSeconds(restB))
}

func withoutZeroSeconds(clock []int) []int {
	if len(clock) == 3 && clock[2] == 0 {
		return clock[:2]
	}
	return clock
}

// readings returns each date that a text can mean, and the numbers that follow the date.
func readings(text string, shortYears bool) (dates []Date, rest []int) {
	if len(text) > 80 {
		return nil, nil
	}
	var numbers []int
	month, yearAt := 0, -1
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		n, _ := strconv.Atoi(word) // too long a number is no part of a date, whatever it is read as
		if len(word) == 4 && yearAt < 0 {
			yearAt = len(numbers)
		}
		numbers = append(numbers, n)
	}
	for _, word := range strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		for m := time.January; m <= time.December; m++ {
			if len(word) >= 3 && strings.HasPrefix(strings.ToLower(m.String()), word) {
				month = int(m)
			}
		}
	}
	switch n := numbers; {
	case yearAt < 0 && !shortYears:
	case month > 0 && len(n) >= 2 && yearAt == 0:
		dates, rest = []Date{{n[0], month, n[1]}}, n[2:]
	case month > 0 && len(n) >= 2:
		dates, rest = []Date{{n[1], month, n[0]}}, n[2:]
	case len(n) >= 3 && yearAt == 0:
		dates, rest = []Date{{n[0], n[1], n[2]}}, n[3:]
	case len(n) >= 3:
		dates, rest = slices.Compact([]Date{{n[2], n[0], n[1]}, {n[2], n[1], n[0]}}), n[3:]
	}
	return slices.DeleteFunc(dates, func(d Date) bool { return !d.Exists() }), rest
}
