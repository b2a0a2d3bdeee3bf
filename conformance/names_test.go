package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

const manyNames = `<style>.star::before{content:"★ "} .alt::after{content:"✕" / "close"} .loud{text-transform:uppercase} .title{text-transform:capitalize}
.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)}</style>
<button>Plain</button><button aria-label="Given">Ignored</button><button title="Tip"></button><button class=star>Starred</button><button class=alt></button>
<button class=loud>quiet</button><button class=title>two words</button><button><span class=sr>Only read</span><span aria-hidden=true>×</span></button>
<button><div>Two</div><div>blocks</div></button><button>One<b>word</b></button><button>Line<br>break</button><button>Shown<span hidden> hidden</span></button>
<span id=a>First</span><span id=b hidden>Second <i>part</i></span><button aria-labelledby="a b missing">No</button><button id=self aria-labelledby="self a">Self</button>
<a href=#><img alt="Logo"> Home</a><a href=#><img alt=""></a><a href=# title="Away"><svg width=9 height=9></svg></a><a href=#><svg width=9 height=9><title>Drawn</title></svg></a>
<a href=#><span aria-label="Inner">x</span>y</a><a href=#><h3>Card</h3><p>Text</p></a><a href=#><ul><li>In<li>list</ul></a><a href=# role=button>Link as button</a>
<a href=# role="nonsense tab">Fallback</a><a href=# role=presentation>Still a link</a><a href=#><code>f()</code>, <em>g</em></a>
<label>Wrapped <input></label><label for=c>Tied</label><input id=c><label for=d>One</label><label for=d>Two</label><input id=d type=email>
<input placeholder="Hinted"><input title="Titled" placeholder="Second"><input type=search aria-label=Find><input type=number aria-label=Age><input type=range aria-label=Level>
<input list=l aria-label=Listed><datalist id=l><option>x</datalist><input type=submit><input type=reset><input type=button value=Push><input type=image alt=Map>
<label><input type=checkbox> Remind me in <input value=3 aria-label=count> days</label><label><input type=radio> Every <select><option>week</select></label>
<label>Many <select multiple><option>x</select></label><label>Notes <textarea>content</textarea></label><label hidden for=e>Unseen</label><input id=e>
<div role=switch aria-checked=true>Dark</div><div role=tablist><div role=tab>Tab <span role=img aria-label=new></span></div></div>
<div role=menu><div role=menuitem>Cut <kbd>X</kbd></div></div><div role=tree><div role=treeitem>Branch<div role=group><div role=treeitem>Leaf</div></div></div></div>
<div role=combobox aria-label=Town>Hull</div><div role=textbox contenteditable aria-placeholder=Write></div><details><summary>More <b>here</b></summary></details>
<x-b><template shadowrootmode=open><button>Before <slot></slot></button></template>slotted</x-b>`

func TestNamesAreChromiums(t *testing.T) {
	once(t)
	t.Parallel()
	b := blank(t)
	browser, err := drover.Launch(b.ctx, drover.LaunchOptions{Args: []string{testbed.LoopbackOnly, testbed.ExposeAccessibility}})
	b.ok(err)
	defer func() { b.ok(browser.Close(b.ctx)) }()
	page, err := browser.NewPage(b.ctx)
	b.ok(err)
	_, err = page.Go(b.ctx, b.site.Add("/", manyNames))
	b.ok(err)
	controls, differences, err := testbed.CompareNames(b.ctx, page)
	b.ok(err)
	for _, difference := range differences {
		t.Error(difference)
	}
	if controls < 50 {
		t.Errorf("only %d controls were compared", controls)
	}
}
