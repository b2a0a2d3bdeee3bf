package drover

import (
	"cmp"
	"context"
	"time"
)

// DefaultTimeout is how long a call waits unless [Settings] say otherwise.
const DefaultTimeout = 30 * time.Second

// Opening and closing tabs is the browser's work, which a short timeout for the page should not cut off.
const minBrowserTimeout = 10 * time.Second

// Settings apply to the calls that are made with a context from [WithSettings].
type Settings struct {
	// Timeout bounds the wait for an element or a state.
	Timeout time.Duration
	// LoadTimeout bounds the wait for a page to load. The default is [DefaultTimeout].
	LoadTimeout time.Duration
	// OnDialog answers dialogs. Without it an action leaves the dialog that it opens
	// for [Page.AnswerDialog], and any other call dismisses one that opens meanwhile.
	OnDialog *DialogAnswer
	// Observing makes an action also wait, for up to 500 ms, for the timers and transitions
	// that it starts, so that [Page.Observe] sees what they do.
	Observing bool
}

type settingsKey struct{}

// WithSettings returns a context whose calls use the settings. Fields left zero keep what ctx had.
func WithSettings(ctx context.Context, s Settings) context.Context {
	was := settingsOf(ctx)
	return context.WithValue(ctx, settingsKey{}, Settings{
		Timeout:     cmp.Or(s.Timeout, was.Timeout),
		LoadTimeout: cmp.Or(s.LoadTimeout, was.LoadTimeout),
		OnDialog:    cmp.Or(s.OnDialog, was.OnDialog),
		Observing:   s.Observing || was.Observing,
	})
}

func settingsOf(ctx context.Context) Settings {
	if s, ok := ctx.Value(settingsKey{}).(Settings); ok {
		return s
	}
	return Settings{Timeout: DefaultTimeout, LoadTimeout: DefaultTimeout}
}
