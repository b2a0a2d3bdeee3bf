package socket

import "context"

// Ping waits for a sign of life from the other end. It needs a Read to be under way.
func (c *Conn) Ping(ctx context.Context) error { return c.ws.Ping(ctx) }
