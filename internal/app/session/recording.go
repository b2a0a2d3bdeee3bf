package session

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"
	"weak"

	"github.com/drover-browser/drover"
	"github.com/drover-browser/drover/internal/stepinfo"
)

// A recording keeps the first steps up to these bounds, since a test cannot do without its beginning.
const (
	MaxRecordedSteps = 5000
	MaxRecordedBytes = 16 << 20
)

// Recording is the session's successful steps since its context was opened.
type Recording struct {
	// Kept counts the steps, and Dropped those that came after a bound was reached.
	Kept, Dropped int
	// Unapplied names the commands that are left out because they failed, though their input reached the page.
	Unapplied []string

	// encoded holds the steps in JSON, each followed by a comma, which takes a quarter of the memory.
	encoded []byte
	context weak.Pointer[drover.Context]
}

// RecordedStep is one command as it was run.
type RecordedStep struct {
	Name string
	Args json.RawMessage
	StepFacts
}

// StepFacts is what is known of a step beside its command and arguments.
type StepFacts struct {
	Timeout  time.Duration        `json:",omitzero"`
	OnDialog *drover.DialogAnswer `json:",omitzero"`
	Usage    *stepinfo.Usage
	// Variables holds the values that a script took from its environment.
	Variables map[string]string `json:",omitempty"`
	// Carried names the values that it had from earlier steps of a script.
	Carried []string `json:",omitempty"`
	// Tab is the index of the tab that the command named, and Active that of the active one afterwards. Either may be -1.
	Tab, Active int `json:",omitzero"`
	// Navigated is where the command led, and HadDialog is set when it met a dialog.
	Navigated string `json:",omitempty"`
	HadDialog bool   `json:",omitzero"`
	// Switched is set when the command changed which tab is active.
	Switched bool `json:",omitzero"`
}

// Record adds a step. After a quit or a crash the earlier ones no longer lead up to it, and are forgotten.
func (s *Session) Record(step RecordedStep) {
	r := &s.Recording
	if c := s.Current(); c != nil && r.context != weak.Make(c) {
		*r = Recording{context: weak.Make(c)}
	}
	encoded, err := json.Marshal(step)
	if err != nil || r.Dropped > 0 || r.Kept == MaxRecordedSteps || len(r.encoded)+len(encoded) > MaxRecordedBytes {
		r.Dropped++
		return
	}
	r.Kept++
	r.encoded = append(append(r.encoded, encoded...), ',')
}

// Steps returns the steps that were kept.
func (r *Recording) Steps() (steps []RecordedStep, err error) {
	err = json.Unmarshal(slices.Concat([]byte("["), bytes.TrimSuffix(r.encoded, []byte(",")), []byte("]")), &steps)
	return steps, err
}
