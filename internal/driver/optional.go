package driver

import "context"

// What not every protocol can do. A back end leaves out what it lacks, and the
// library answers UNSUPPORTED or does without.

// LogFlusher is a [Context] that delivers [ConsoleMessage] and [ExceptionThrown] events.
type LogFlusher interface {
	// FlushLogs returns once all that the pages have logged so far has been delivered.
	FlushLogs(ctx context.Context) error
}

// ListenerFinder is a [Page] that can see the page's event listeners.
type ListenerFinder interface {
	// MarkListeners calls a function of drover's world with each element of the frame that listens
	// for one of the event types. It skips those that it has passed before, and reports whether there were others.
	MarkListeners(ctx context.Context, frame FrameID, types []string, function string) (marked bool, err error)
	// Listens reports whether the value of an expression has a listener for one of the event types.
	Listens(ctx context.Context, frame FrameID, expression string, types []string) (bool, error)
}

// FileChooser is a [Page] that can answer the file chooser in a person's place.
type FileChooser interface {
	// InterceptFileChooser makes choosers arrive as [FileChooserOpened] events, or stops that.
	InterceptFileChooser(ctx context.Context, on bool) error
}

// Interrupter is a [Page] that can stop a script that does not end.
type Interrupter interface {
	// Probe asks the page for a sign of life, and returns a function that tells whether it has yet to give one.
	Probe() (silent func() bool)
	// HoldsUp reports whether the navigation under way waits for the page that is being left, and not for a server.
	HoldsUp(ctx context.Context) bool
	Interrupt(ctx context.Context) error
}

// FileReceiver is a [Page] whose browser may be on another machine.
type FileReceiver interface {
	// Upload copies a file there and returns its path, or fails with [errors.ErrUnsupported].
	Upload(ctx context.Context, path string) (string, error)
}

// Laggard is a [Page] whose answers can be seconds late while the page itself is well.
type Laggard interface {
	Lags()
}

// Poller is a [Page] whose protocol has no events, so that its back end learns of them by asking.
// It sees only some requests, and no downloads.
type Poller interface {
	// Poll delivers the events of all that has happened in the tab so far.
	Poll(ctx context.Context) error
}
