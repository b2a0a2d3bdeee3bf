package socket

import (
	"context"
	"errors"

	"github.com/drover-browser/drover/internal/wire"
)

// SpeaksCDP tells CDP from WebDriver BiDi. It asks on the socket that will be used, since some services start a browser for each.
func (c *Conn) SpeaksCDP(ctx context.Context) (bool, error) {
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	if err := c.Write([]byte(`{"id":1,"method":"Browser.getVersion","params":{}}`)); err != nil {
		return false, err
	}
	for {
		var answer struct {
			ID     int      `json:"id"`
			Result wire.Raw `json:"result"`
		}
		message, err := c.Read()
		if err != nil {
			return false, err
		}
		if wire.Unmarshal(message, &answer) != nil {
			return false, errors.New("it speaks neither CDP nor WebDriver BiDi")
		}
		if answer.ID == 1 {
			return answer.Result != nil, nil
		}
	}
}
