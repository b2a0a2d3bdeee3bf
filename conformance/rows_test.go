package conformance_test

import "testing"

func TestARowWithoutWordsDoesNotBorrowThoseOfOthers(t *testing.T) {
	t.Parallel()
	b := open(t, `<ul><li>milk</li><li><input value=bread></li></ul><div>Follow us <ul><li><button style="padding:9px"></button></ul></div>`)
	b.has(b.snap(), `textbox value="bread"`, `button in "Follow us"`)
	b.lacks(b.snap(), `in "milk"`)
}
