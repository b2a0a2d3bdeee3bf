package conformance_test

import (
	"fmt"
	"testing"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/testbed"
)

func TestEnteredSecretsAreMaskedInTheAddressThatAFormMakes(t *testing.T) {
	t.Parallel()
	b := open(t, `<form action=/admin><input name=a><input name=b type=password><input name=c value=administer><button>Go</button></form>`, "/admin", `<h1>In</h1>`)
	b.ok(b.Find("name=a").Fill(b.ctx, "plum 42", drover.Secret()))
	b.ok(b.Find("name=b").Fill(b.ctx, "admin"))
	navigated := b.click("button").Navigated
	visit, err := b.Reload(b.ctx)
	b.ok(err)
	seen, err := b.Observe(b.ctx)
	b.ok(err)
	tabs, err := b.Context().Tabs(b.ctx)
	b.ok(err)
	mismatch := b.fails(b.ExpectURL(b.brief, drover.Exactly("x")), drover.ExpectMismatch)
	for _, shown := range []string{navigated, visit.URL, seen.URL, tabs[0].URL, b.snap(), fmt.Sprint(mismatch.Detail)} {
		b.has(shown, "/admin?a=[secret]&b=[secret]&c=administer")
	}
}

func TestSelectorsDoNotQuoteADeclaredSecret(t *testing.T) {
	t.Parallel()
	b := open(t, `<input oninput="said.textContent = value"><p id=said></p>`)
	b.ok(b.Find("input").Fill(b.ctx, "plum-42", drover.Secret()))
	found, err := b.Find("p").Selectors(b.ctx)
	b.ok(err)
	b.has(fmt.Sprint(found), "said")
	b.lacks(fmt.Sprint(found), "plum-42")
}

func TestSecretsThatThePageSuppliedAreMaskedInTheAddressThatAFormMakes(t *testing.T) {
	testbed.Needs(t, "network", "logs")
	t.Parallel()
	b := open(t, `<form action=/pay><input type=hidden name=h value=k3y9k3y9k3y9><input type=hidden name=elements value=en>
		<input name=n autocomplete=cc-number value="4111 1111"><select name=m autocomplete=cc-exp-month><option>07</select>
		<input name=day value=07><button>Go</button></form>`, "/pay", `<h1>Paid</h1>`)
	navigated := b.click("button").Navigated
	logs, err := b.Context().Logs(b.ctx, drover.LogFilter{})
	b.ok(err)
	for _, shown := range []string{navigated, b.snap(), fmt.Sprint(logs)} {
		b.has(shown, "/pay?h=[secret]&elements=en&n=[secret]&m=[secret]&day=07")
		b.lacks(shown, "k3y9", "4111+")
	}
}

func TestAFormThatAScriptSendsKeepsItsSecretsOutOfTheAddress(t *testing.T) {
	testbed.Needs(t, "logs")
	t.Parallel()
	b := open(t, `<form action=/pay><input name=n autocomplete=cc-csc value=123></form>`, "/pay", `<h1>Paid</h1>`)
	b.snap()
	b.is("document.forms[0].submit()", "null")
	b.ok(b.WaitURL(b.ctx, "/pay"))
	b.has(b.snap(), "/pay?n=[secret]")
}
