// Package wire is JSON as browsers speak it: in one pass, since answers can run to megabytes,
// and forgiving of the lone surrogates that pages produce.
package wire

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Raw is JSON that has not been decoded.
type Raw = jsontext.Value

// Marshal encodes a value.
func Marshal(value any) ([]byte, error) {
	return json.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Unmarshal decodes data. Names must match exactly.
func Unmarshal(data []byte, value any) error {
	return json.Unmarshal(data, value, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Lenient decodes what a browser sends unasked, such as an event's parameters. What has an unexpected shape reads as empty.
func Lenient[T any](raw Raw) (value T) {
	_ = Unmarshal(raw, &value)
	return value
}
