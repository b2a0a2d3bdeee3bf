package webdriver

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/notify"
)

// The reporter follows a dialog's message with a note in tag characters; see the engine's reporter/dialogs.ts.
const (
	noteStart = "\U000E0001"
	tagOffset = 0xE0000
)

// readDialog parts a dialog's message from the note. Without a note the type is empty.
func readDialog(text string) (dialog driver.DialogOpened, signal string) {
	at := strings.LastIndex(text, noteStart)
	if at < 0 {
		return driver.DialogOpened{Message: text}, ""
	}
	note := strings.Split(strings.Map(func(r rune) rune { return r - tagOffset }, text[at+len(noteStart):]), " ")
	if len(note) != 3 {
		return driver.DialogOpened{Message: text[:at]}, ""
	}
	for i, field := range note {
		note[i], _ = url.PathUnescape(field) // what is not drover's counts as absent
	}
	return driver.DialogOpened{Type: note[0], Message: text[:at], Default: note[1]}, note[2]
}

// findDialog reports whether a dialog is open, and tells of one that is new. The window has the focus.
func (p *page) findDialog(ctx context.Context) (open bool, err error) {
	var text string
	if err := p.session.get(ctx, "alert/text", &text); refusedWith(err, "no such alert") {
		p.unblock()
		return false, nil
	} else if err != nil || p.blocked {
		return p.blocked, err
	}
	dialog, signal := readDialog(text)
	if dialog.Type == "" {
		// It opened before the reporter was there. Only a prompt takes text; the protocol tells no more.
		if dialog.Type = "alert-or-confirm"; p.session.post(ctx, "alert/text", params{"text": ""}, nil) == nil {
			dialog.Type = "prompt"
		}
	}
	if signal != "" {
		p.emit(driver.Signal{Payload: signal})
	}
	p.blocked, p.prompting = true, dialog.Type == "prompt"
	p.emit(dialog)
	return true, nil
}

// A script that has not answered for this long may be waiting behind a dialog.
const dialogSuspicion = 300 * time.Millisecond

// postScript gives no report when a dialog holds the script up. WebKit cuts off those that are under way when one opens,
// and refuses those that come later, but a script that falls between the two gets no answer until the dialog has closed.
func (p *page) postScript(ctx context.Context, script string) (r *report, err error) {
	session := p.session
	waiting, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(dialogSuspicion, func() {
		for session.get(waiting, "alert/text", nil) != nil {
			if notify.Sleep(waiting, dialogSuspicion) != nil {
				return
			}
		}
		cancel(errBlocked)
	}).Stop()
	err = session.post(waiting, "execute/sync", params{"script": script, "args": []any{}}, &r)
	if errors.Is(err, errBlocked) {
		return nil, nil
	}
	return r, err
}

func (p *page) unblock() {
	if p.blocked {
		p.blocked = false
		p.emit(driver.DialogClosed{})
	}
}

func (p *page) AnswerDialog(ctx context.Context, accept bool, text string) error {
	return p.withTurn(ctx, func() error {
		if p.closed {
			return driver.ErrLost
		}
		err := p.focusWindow(ctx)
		if err == nil && accept && p.prompting {
			err = p.session.post(ctx, "alert/text", params{"text": text}, nil)
		}
		if err == nil {
			err = p.session.post(ctx, map[bool]string{true: "alert/accept", false: "alert/dismiss"}[accept], params{}, nil)
		}
		if err == nil || refusedWith(err, "no such alert") {
			p.unblock()
		}
		return err
	})
}
