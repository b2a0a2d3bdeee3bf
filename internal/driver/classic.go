package driver

import "context"

// Poller is a [Page] whose protocol has no events, so that its back end learns of them by asking.
// It sees only some requests, and no downloads.
type Poller interface {
	// Poll delivers the events of all that has happened in the tab so far.
	Poll(ctx context.Context) error
}

// FileReceiver is a [Page] whose browser may be on another machine.
type FileReceiver interface {
	// Upload copies a file there and returns its path, or fails with [errors.ErrUnsupported].
	Upload(ctx context.Context, path string) (string, error)
}

// FrameWaker is a [Page] whose browser lets no script move the focus in a frame of another origin that has had no input, as WebKit does.
type FrameWaker interface {
	// WakeFrame gives the frame input that does nothing, once for each document.
	WakeFrame(ctx context.Context, frame FrameID) error
}
