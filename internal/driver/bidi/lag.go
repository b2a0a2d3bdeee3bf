package bidi

// Lags implements [driver.Laggard]: every answer passes through Firefox's main thread, which also builds the windows of other tabs.
func (*page) Lags() {}
