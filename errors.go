package drover

import (
	"errors"
	"fmt"
)

// Code names a kind of failure. The CLI and the MCP server use the same codes.
type Code string

// The kinds of failure.
const (
	NoMatch          Code = "NO_MATCH"
	Ambiguous        Code = "AMBIGUOUS"
	NotActionable    Code = "NOT_ACTIONABLE"
	NotApplied       Code = "NOT_APPLIED"
	StaleRef         Code = "STALE_REF"
	BareRef          Code = "BARE_REF"
	Timeout          Code = "TIMEOUT"
	NavigationFailed Code = "NAVIGATION_FAILED"
	DialogOpen       Code = "DIALOG_OPEN"
	ExpectMismatch   Code = "EXPECT_MISMATCH"
	A11yViolations   Code = "A11Y_VIOLATIONS"
	EvalThrew        Code = "EVAL_THREW"
	InvalidArgument  Code = "INVALID_ARGUMENT"
	Unsupported      Code = "UNSUPPORTED"
	StateInvalid     Code = "STATE_INVALID"
	BrowserNotFound  Code = "BROWSER_NOT_FOUND"
	BrowserLost      Code = "BROWSER_LOST"
	Blocked          Code = "BLOCKED"
	Limit            Code = "LIMIT"
	// Cancelled means that the caller's context was cancelled.
	Cancelled Code = "CANCELLED"
	// FileFailed means that a file could not be read or written.
	FileFailed Code = "FILE_FAILED"
	// Internal is a fault in drover, or an answer from the browser that it does not know.
	Internal Code = "INTERNAL"
)

// Error is every error that this package returns.
type Error struct {
	Code Code `json:"code"`
	// Message names the call and the cause.
	Message string `json:"message"`
	// Hint is the next step.
	Hint   string         `json:"hint,omitempty"`
	Detail map[string]any `json:"detail,omitempty"`

	cause error
	// passing marks what may yet change, and is worth trying again while nothing has been delivered.
	passing bool
	// named is set once Message begins with the call.
	named bool
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the error behind this one, such as [context.Canceled].
func (e *Error) Unwrap() error { return e.cause }

// CodeOf returns the code of an error from this package, and "" for any other.
func CodeOf(err error) Code {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// Errorf makes an error with a code. As with [fmt.Errorf], %w wraps another.
func Errorf(code Code, format string, args ...any) *Error {
	formatted := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: formatted.Error(), cause: errors.Unwrap(formatted)}
}

// WithHint sets the next step and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// With adds a detail and returns e.
func (e *Error) With(key string, value any) *Error {
	if e.Detail == nil {
		e.Detail = map[string]any{}
	}
	e.Detail[key] = value
	return e
}

func (e *Error) forNow() *Error {
	e.passing = true
	return e
}

func fileError(err error) *Error {
	return Errorf(FileFailed, "%w", err).WithHint("check the path, its permissions and the free space on its disk")
}

// The next step when a browser lacks something.
const (
	useChromium          = "use a browser of the Chromium family"
	useChromiumOrFirefox = useChromium + ", or Firefox"
)

// unsupported is the error for what both Chromium and Firefox can do.
func unsupported(what string) *Error {
	return Errorf(Unsupported, "this browser cannot %s", what).WithHint(useChromiumOrFirefox)
}

// chromiumOnly is the error for what Firefox cannot do either.
func chromiumOnly(what string) *Error { return unsupported(what).WithHint(useChromium) }
