package conformance_test

import (
	"testing"

	"github.com/drover-browser/drover/internal/testbed"
)

func TestTheBrowsersOwnRemarksAreNotThePagesErrors(t *testing.T) {
	testbed.Needs(t, "logs")
	b := open(t, `<meta http-equiv=content-security-policy content="img-src 'none'">
		<script>
			new DOMParser().parseFromString('<a', 'text/xml')
			Promise.allSettled([
				fetch('{{other}}/page'),
				import('/page'),
				new FontFace('absent', 'url(/page)').load(),
				new Promise(failed => { new WebSocket('ws://' + location.host + '/page').onclose = failed }),
				new Promise(failed => Object.assign(new Image, {onerror: failed, src: '/page'})),
			]).then(() => setTimeout(() => { throw 'XML Parsing Error: thrown by the page' }))
		</script>`, "/page", `<h1>A page</h1>`)
	b.awaitLog("thrown by the page")
	b.errorsAre("thrown by the page")
}
