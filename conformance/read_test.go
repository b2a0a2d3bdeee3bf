package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover"
)

func TestTextReadsWhatIsRendered(t *testing.T) {
	t.Parallel()
	b := open(t, `<h1>Tide   table</h1><p>High <b>wa</b>ter<span hidden> never</span><br>at noon</p>
		<table><tr><td>Mon<td>4.1</table><pre>a
  b</pre><x-note><template shadowrootmode=open>Inside <slot></slot></template>light</x-note>`)
	text, err := b.Root().InnerText(b.ctx)
	b.ok(err)
	if want := "Tide table\nHigh water\nat noon\nMon\t4.1\na\n  b\nInside light"; text != want {
		t.Fatalf("got %q, want %q", text, want)
	}
	part, err := b.Root().ReadText(b.ctx, drover.Span{Offset: 5, Limit: 5})
	b.ok(err)
	if part.Text != "table" || part.Next != 10 {
		t.Fatalf("got %+v", part)
	}
}
