package driver

import "context"

// What a protocol's input leaves undone, for the library to make up.

// DropOmitter is a [Page] whose mouse starts an HTML5 drag, but does not drop it on release.
type DropOmitter interface{ OmitsDrop() }

// FrameBoundMouse is a [Page] whose mouse reaches only the frame given to Input, and not those inside it.
type FrameBoundMouse interface{ MouseStaysInFrame() }

// FrameWaker is a [Page] whose browser lets no script move the focus in a frame of another origin that has had no input, as WebKit does.
type FrameWaker interface {
	// WakeFrame gives the frame input that does nothing, once for each document.
	WakeFrame(ctx context.Context, frame FrameID) error
}

// InputGate is a [Page] whose browser may drop input to a document that it has not shown yet.
type InputGate interface {
	// AwaitInput returns once the tab's document takes input. painted gives an expression that resolves by then.
	AwaitInput(ctx context.Context, painted func() string) error
}
