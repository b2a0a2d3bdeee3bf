package drover

import (
	"errors"
	"maps"
	"slices"
)

// Usage is what it takes to write calls down as a test. To have it filled, set [Outcome.Usage] before they are made.
type Usage struct {
	// Selectors holds, by the ref's number, the durable selector that each ref had when it was used.
	Selectors map[int]Selector `json:",omitempty"`
	// SecretField is set when a call was about a field that holds a secret, and Secrets has the values given to such fields.
	SecretField bool     `json:",omitzero"`
	Secrets     []string `json:",omitempty"`

	// firm holds the refs whose selector is from an attempt that went through.
	firm []int
	// told is the engine's latest word on the element that was asked about.
	told *candidate
}

// usageReply is the part of the engine's answer that usage.ts adds.
type usageReply struct {
	Durable *candidate `json:"durable"`
	Secret  bool       `json:"secret"`
}

func (op *operation) usage() *Usage {
	if op.outcome == nil {
		return nil
	}
	return op.outcome.Usage
}

// ask adds to the arguments of an engine call.
func (u *Usage) ask(with args) args {
	if u == nil {
		return with
	}
	asking := args{"noting": true}
	maps.Copy(asking, with)
	return asking
}

// hear takes in the answer to such a call.
func (u *Usage) hear(with args, reply usageReply) {
	if u == nil {
		return
	}
	if reply.Durable != nil {
		u.told = reply.Durable
	}
	if !reply.Secret {
		return
	}
	u.SecretField = true
	values, _ := with["values"].([]string)
	if value, given := with["value"].(string); given {
		values = []string{value}
	}
	for _, value := range values {
		if value != "" && !slices.Contains(u.Secrets, value) {
			u.Secrets = append(u.Secrets, value)
		}
	}
}

// askNoting is askIn, which also learns the durable selector of the ref that l starts with.
func (op *operation) askNoting(l Locator, s scope, method string, with args, result any) (*document, error) {
	u := op.usage()
	if u == nil || s.doc == nil || l.pinned.doc != nil || slices.Contains(u.firm, l.steps[0].Index) {
		return op.askIn(s, method, with, result)
	}
	path, pathErr := op.pathTo(s.doc)
	u.told, s.durable = nil, s.steps[0].Index
	d, err := op.askIn(s, method, with, result)
	if ref := l.steps[0].Index; u.told != nil && pathErr == nil {
		if u.Selectors == nil {
			u.Selectors = map[int]Selector{}
		}
		u.Selectors[ref] = u.told.inside(path)
		if _, refused := errors.AsType[*refusal](err); !refused {
			u.firm = append(u.firm, ref)
		}
	}
	return d, err
}
