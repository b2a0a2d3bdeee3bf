package driver

// Picture is what a tab's viewport shows.
type Picture struct {
	// JPEG may have more or fewer pixels than the viewport.
	JPEG []byte
	// Width and Height are the viewport's, in the units of input.
	Width, Height float64
}

// Screencaster is a [Page] that can tell what it shows whenever that changes.
type Screencaster interface {
	// Screencast calls show with the present picture and each later one, until stop is called.
	// show must not block. Several may run at once.
	Screencast(show func(Picture)) (stop func())
}
