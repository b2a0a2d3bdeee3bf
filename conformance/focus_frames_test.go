package conformance_test

import "testing"

func TestLookingIntoFramesLeavesTheKeysWhereTheyAre(t *testing.T) {
	t.Parallel()
	b := open(t, `<input id=outer onblur="blurs++"><iframe id=near src=/field></iframe><iframe id=far src={{other}}/field></iframe><script>var blurs = 0</script>`, "/field", `<input>`)
	for i, target := range []string{"#outer", "#far >> input", "#near >> input"} {
		field := b.Find(target)
		b.ok(field.Fill(b.ctx, "a"))
		b.snap()
		b.ok(b.Type(b.ctx, "b"))
		b.snap()
		b.ok(b.Press(b.ctx, "c"))
		if got, err := field.Value(b.ctx); err != nil || got.Value != "abc" {
			t.Fatalf("%s holds %+v, %v", target, got, err)
		}
		b.is("blurs", []string{"0", "1", "1"}[i])
	}
}

func TestATabBehindAnotherGivesItsPicture(t *testing.T) {
	t.Parallel()
	b := open(t, `<input>`)
	_, err := b.Context().NewPage(b.ctx)
	b.ok(err)
	for _, text := range []string{"one", "two"} {
		b.ok(b.Find("input").Fill(b.ctx, text))
		picture, err := b.Screenshot(b.ctx)
		b.ok(err)
		b.has(string(picture), "PNG")
	}
}
