package driver

// Laggard is a [Page] whose answers can be seconds late while the page itself is well.
type Laggard interface {
	Lags()
}
