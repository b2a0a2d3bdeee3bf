package driver

import "context"

// Poller is a [Page] whose protocol has no events, so that its back end learns of them by asking.
// It sees only some requests, and no downloads.
type Poller interface {
	// Poll delivers the events of all that has happened in the tab so far.
	Poll(ctx context.Context) error
}
