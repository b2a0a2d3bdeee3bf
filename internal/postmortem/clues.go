package postmortem

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/textfit"
)

const maxClue = 300

// clues says where a test ended up and what last went wrong there, since the step that fails is often not the one at fault.
func clues(ctx context.Context, c *drover.Context, snapshot string, mask func(string) string) (found []string) {
	var page, status, thrown, refused string
	for line := range strings.Lines(snapshot) {
		if line = strings.TrimSpace(line); page == "" {
			page = line
		} else if text, is := strings.CutPrefix(line, "status "); is {
			status = "last status: " + text
		}
	}
	logs, _ := c.Logs(ctx, drover.LogFilter{Kinds: []drover.LogKind{drover.LogError, drover.LogResponse}}) // a browser without logs gives no such clues
	for _, e := range logs.Entries {
		switch {
		case e.Kind == drover.LogError:
			thrown = "last error: " + drover.PageError{Message: e.Text, File: e.URL, Line: e.Line}.String()
		case strings.HasSuffix(e.URL, "/favicon.ico") || strings.Contains(e.Text, "ABORTED"): // the browser's own doing
		case e.Text != "":
			refused = fmt.Sprintf("last failed request: %s %s %s", e.Text, e.Method, e.URL)
		case e.Status >= http.StatusBadRequest:
			refused = fmt.Sprintf("last failed request: %d %s %s", e.Status, e.Method, e.URL)
		}
	}
	for _, clue := range []string{page, status, thrown, refused} {
		if clue != "" {
			found = append(found, textfit.Line(textfit.Cut(mask(clue), maxClue)))
		}
	}
	return found
}
