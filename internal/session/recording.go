package session

import (
	"encoding/json"
	"time"
	"weak"

	"github.com/drover-browser/drover"
)

// A recording keeps the first steps up to these bounds, since a test cannot do without its beginning.
const (
	MaxRecordedSteps = 5000
	MaxRecordedBytes = 16 << 20
)

// Recording is the session's successful steps since its context was opened.
type Recording struct {
	Steps []RecordedStep
	// Dropped counts the steps that came after a bound was reached.
	Dropped int

	bytes   int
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
	Timeout  time.Duration
	OnDialog *drover.DialogAnswer
	Usage    *drover.Usage
	// Variables holds the values that a script took from its environment.
	Variables map[string]string
	// Tab is the index of the tab that the command named, and Active that of the active one afterwards. Either may be -1.
	Tab, Active int
	// Switched is set when the command changed which tab is active.
	Switched bool
}

// Record adds a step. After a quit or a crash the earlier ones no longer lead up to it, and are forgotten.
func (s *Session) Record(step RecordedStep) {
	r := &s.Recording
	if c := s.Current(); c != nil && r.context != weak.Make(c) {
		*r = Recording{context: weak.Make(c)}
	}
	if r.bytes += len(step.Args); r.bytes > MaxRecordedBytes || len(r.Steps) >= MaxRecordedSteps {
		r.Dropped++
		return
	}
	r.Steps = append(r.Steps, step)
}
