package drover

import "context"

type extraHeaders struct{}

func (c *Context) setExtraHeaders(_ context.Context, _, to Emulation) error {
	if len(to.Headers) > 0 || to.Credentials != "" {
		return unsupported("add headers")
	}
	return nil
}
