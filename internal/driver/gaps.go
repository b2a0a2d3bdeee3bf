package driver

// What a protocol's input leaves undone, for the library to make up.

// DropOmitter is a [Page] whose mouse starts an HTML5 drag, but does not drop it on release.
type DropOmitter interface{ OmitsDrop() }

// FrameBoundMouse is a [Page] whose mouse reaches only the frame given to Input, and not those inside it.
type FrameBoundMouse interface{ MouseStaysInFrame() }
