package drover

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/drover-browser/drover/internal/driver"
	"github.com/drover-browser/drover/internal/engine"
	"github.com/drover-browser/drover/internal/notify"
	"github.com/drover-browser/drover/internal/selector"
	"github.com/drover-browser/drover/internal/wire"
)

// args are those of an engine method.
type args = map[string]any

// refusal is the engine's reason for not answering a call.
type refusal struct {
	engine.Problem
	doc *document
}

func (r *refusal) Error() string { return r.Kind }

// call runs an engine method in whatever document the frame has now, and returns that document.
func (op *operation) call(f *frame, method string, with args, result any) (*document, error) {
	encoded, err := wire.Marshal(op.usage().ask(with))
	if err != nil {
		return nil, err
	}
	p := op.page
	expression := engine.Call(method, encoded)
	answer := engine.Missing
	if notify.Read(&p.context.mu, func() bool { return f.doc != nil }) {
		answer, err = p.driver.Run(op.ctx, f.id, expression)
	}
	if err == nil && answer == engine.Missing {
		expression = engine.Install(engine.Config{
			Doc: rand.Text()[:8], Roles: selector.Roles(), TellsRoots: p.can.ClosedRoots != nil,
		}, expression)
		answer, err = p.driver.Run(op.ctx, f.id, expression)
	}
	if err == nil && answer == engine.Missing {
		answer, err = p.driver.Run(op.ctx, f.id, engine.Preload()+","+expression)
	}
	if err != nil {
		return nil, err
	}
	reply := struct {
		engine.Reply
		usageReply
	}{Reply: engine.Reply{Value: result}}
	if err := wire.Unmarshal([]byte(answer), &reply); err != nil {
		return nil, fmt.Errorf("reading the answer to %s: %w", method, err)
	}
	if reply.Problem != nil && reply.Problem.Kind == "unloaded" && engine.Extension(method) != "" {
		if _, err := p.driver.Run(op.ctx, f.id, engine.Extension(method)); err != nil {
			return nil, err
		}
		return op.call(f, method, with, result)
	}
	if reply.Problem != nil && reply.Problem.Kind == "closed-roots" {
		if err := p.can.ClosedRoots(op.ctx, f.id, engine.HostsToAsk, engine.AdoptRoots); err != nil {
			return nil, explainMissingEngine(err)
		}
		again := maps.Clone(with)
		again["rootsAsked"] = true
		return op.call(f, method, again, result)
	}
	op.usage().hear(with, reply.usageReply)
	d := notify.Read(&p.context.mu, func() *document {
		if f.doc == nil || f.doc.token != reply.Doc {
			f.retireDocument()
			f.doc = &document{token: reply.Doc, owner: p.context.identity, tab: p.id, frame: f, refOf: map[int]int{}, idOf: map[int]int{}}
		}
		return f.doc
	})
	if reply.Problem != nil {
		if p.can.WakeFrame != nil && reply.Problem.Reason == "unfocusable" && f != p.main {
			_ = p.can.WakeFrame(op.ctx, f.id) // the next attempt tells whether that helped
		}
		return d, &refusal{Problem: *reply.Problem, doc: d}
	}
	return d, nil
}

// explainMissingEngine recognises a script that was meant for the engine which had just answered, and ran in the next document.
func explainMissingEngine(err error) error {
	if e, threw := errors.AsType[*driver.ScriptError](err); threw && strings.HasPrefix(e.Message, "ReferenceError") && strings.Contains(e.Message, "__drover") {
		return driver.ErrNoDocument
	}
	return err
}

// frameOf returns the frame of a document that has not gone.
func (op *operation) frameOf(d *document) (*frame, error) {
	if f := notify.Read(&op.page.context.mu, func() *frame { return d.frame }); f != nil {
		return f, nil
	}
	return nil, driver.ErrNoDocument
}

// callIn runs an engine method in one document. If that has gone, the error is [driver.ErrNoDocument].
func (op *operation) callIn(d *document, method string, with args, result any) error {
	f, err := op.frameOf(d)
	if err != nil {
		return err
	}
	if with == nil {
		with = args{}
	}
	with["doc"] = d.token
	_, err = op.call(f, method, with, result)
	if r, ok := errors.AsType[*refusal](err); ok {
		if r.Reason == "document-changed" {
			return driver.ErrNoDocument
		}
		return r.worded()
	}
	return err
}

// enter returns the frame that an iframe element holds.
func (op *operation) enter(owner element) (*frame, error) {
	p := op.page
	parent, err := op.frameOf(owner.doc)
	if err != nil {
		return nil, err
	}
	known := notify.Read(&p.context.mu, func() *frame {
		for _, f := range p.frames {
			if f.owner == owner {
				return f
			}
		}
		return nil
	})
	if known != nil {
		return known, nil
	}
	id, err := p.driver.ChildFrame(op.ctx, parent.id, engine.Element(owner.id))
	if _, threw := errors.AsType[*driver.ScriptError](err); threw {
		return nil, driver.ErrNoDocument // the element has left the page
	} else if err != nil {
		return nil, err
	}
	return notify.Read(&p.context.mu, func() *frame {
		f := p.frame(id)
		f.owner = owner
		return f
	}), nil
}

// owners returns the iframe elements around a document, the innermost first.
func (op *operation) owners(d *document) (chain []element, err error) {
	p := op.page
	p.context.mu.Lock()
	defer p.context.mu.Unlock()
	for d.frame != p.main {
		if d.frame == nil || d.frame.owner.doc == nil {
			return nil, driver.ErrNoDocument
		}
		chain, d = append(chain, d.frame.owner), d.frame.owner.doc
	}
	return chain, nil
}
