package fieldvalue

import "testing"

func TestKept(t *testing.T) {
	kept := [][2]string{
		{"5550134477", "(555) 013-4477"}, {"555-013-4477", "5550134477"}, {"5550134477", "+1 (555) 013-4477"}, {"5550134477", "555.013.4477"},
		{"ab12cd", "AB12 CD"}, {" ada ", "ada"}, {"1234.5", "$1,234.50"}, {"1234", "1.234"}, {"1225", "12/25"}, {"5", "05"}, {"", "(___) ___"},
		{"GB29 NWBK 60", "GB29NWBK60"}, {"Cafe\u0301", "Café"}, {"12", "12 %"}, {"my page", "my-page"},
	}
	lost := [][2]string{
		{"12.5", "125"}, {"1234", "12.34"}, {"-5", "5"}, {"5", "-5"}, {"01234", "1234"}, {"5", "50"}, {"abcdef", "abc"}, {"a@b.c", "ab.c"}, {"hi there", "hithere"},
		{"Hi!", "Hi"}, {"ok 🙂", "ok"}, {"café", "cafe"}, {"new", "oldnew"}, {"x", ""}, {"", "0"}, {"+445550134477", "445550134477"}, {"1,5", "15"},
	}
	for want, pairs := range map[bool][][2]string{true: kept, false: lost} {
		for _, pair := range pairs {
			if Kept(pair[0], pair[1]) != want {
				t.Errorf("Kept(%q, %q) is not %v", pair[0], pair[1], want)
			}
		}
	}
}
