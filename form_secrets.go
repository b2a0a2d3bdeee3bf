package drover

import (
	"strings"

	"github.com/drover-browser/drover/internal/wire"
)

// noteSecretsSent takes in a page's signal of what a form puts into an address from its secret fields, and reports whether it was one.
func (c *Context) noteSecretsSent(signal string) bool {
	var form struct {
		Sent []struct {
			Name   string `json:"name"`
			Value  string `json:"value"`
			Hidden bool   `json:"hidden"`
		} `json:"sent"`
	}
	if !strings.HasPrefix(signal, `{"sent":`) || wire.Unmarshal([]byte(signal), &form) != nil {
		return false
	}
	for _, field := range form.Sent {
		c.secrets.AddField(field.Name, field.Value, field.Hidden)
	}
	return true
}
