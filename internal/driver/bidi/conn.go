// Package bidi drives Firefox, or any other browser that speaks WebDriver BiDi.
package bidi

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/driver/pending"
	"github.com/drover-browser/drover/internal/driver/socket"
	"github.com/drover-browser/drover/internal/wire"
)

type params = map[string]any

type protocolError struct{ code, message string }

func (e *protocolError) Error() string { return e.code + ": " + e.message }

// Is maps the protocol's ways of saying "that no longer exists" to the seam's error.
func (e *protocolError) Is(target error) bool {
	if target != driver.ErrNoDocument {
		return false
	}
	return e.code == "no such frame" || e.code == "no such node" || e.code == "no such handle" ||
		strings.Contains(e.message, "AbortError") || strings.Contains(e.message, "destroyed before query")
}

// refusedWith reports whether the browser answered with this error code.
func refusedWith(err error, code string) bool {
	refused, ok := errors.AsType[*protocolError](err)
	return ok && refused.code == code
}

type call = pending.Call

// conn matches replies to commands. The browser works on commands at the same time, so one
// that depends on another must wait for its reply.
type conn struct {
	socket *socket.Conn
	done   chan struct{}

	mu     sync.Mutex
	lastID int
	calls  map[int]*call
}

// read runs until the socket ends. It calls handle itself, so events are seen in order and before later replies.
func (c *conn) read(handle func(method string, params wire.Raw)) {
	defer close(c.done)
	for {
		data, err := c.socket.Read()
		var m struct {
			ID      int      `json:"id"`
			Method  string   `json:"method"`
			Params  wire.Raw `json:"params"`
			Result  wire.Raw `json:"result"`
			Error   string   `json:"error"`
			Message string   `json:"message"`
		}
		switch {
		case errors.Is(err, driver.ErrTooLarge):
			if _, scanErr := fmt.Sscanf(string(data), `{"type":"success","id":%d`, &m.ID); scanErr == nil {
				c.reply(m.ID, nil, err)
			}
		case err != nil:
			return
		case wire.Unmarshal(data, &m) != nil:
		case m.Error != "":
			c.reply(m.ID, nil, &protocolError{code: m.Error, message: m.Message})
		case m.ID != 0:
			c.reply(m.ID, m.Result, nil)
		default:
			handle(m.Method, m.Params)
		}
	}
}

func (c *conn) reply(id int, result wire.Raw, err error) {
	c.mu.Lock()
	open := c.calls[id]
	delete(c.calls, id)
	c.mu.Unlock()
	if open != nil {
		open.Finish(result, err)
	}
}

// send writes a command without waiting for its reply.
func (c *conn) send(method string, p params) *call {
	sent := pending.New(method, c.done)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.calls[id] = sent
	c.mu.Unlock()
	data, err := wire.Marshal(params{"id": id, "method": method, "params": p})
	if err == nil && c.socket.Write(data) != nil {
		err = driver.ErrLost
	}
	if err != nil {
		c.reply(id, nil, err)
	}
	return sent
}

func (c *conn) do(ctx context.Context, method string, p params, result any) error {
	return pending.Do(ctx, func() *call { return c.send(method, p) }, result)
}
