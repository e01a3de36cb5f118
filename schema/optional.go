package schema

import (
	"bytes"
	"encoding/json"
)

// State says what an [Optional] holds.
type State uint8

// The states of an [Optional].
const (
	StateAbsent State = iota // the member was left out
	StateNull                // the member was null
	StateSet                 // the member had a value
)

// Optional is a member that may be absent, null or a value, as a PATCH body
// needs. The zero Optional is absent. Package serialize leaves an absent one out;
// encoding/json does so when the field has the omitzero option.
type Optional[T any] struct {
	Value T // meaningful when State is StateSet
	State State
}

// Some returns an Optional that holds value.
func Some[T any](value T) Optional[T] { return Optional[T]{Value: value, State: StateSet} }

// Null returns an Optional that is present and null.
func Null[T any]() Optional[T] { return Optional[T]{State: StateNull} }

// Get returns the value, and whether there is one.
func (o Optional[T]) Get() (T, bool) { return o.Value, o.State == StateSet }

// Or returns the value, or fallback when o is absent or null.
func (o Optional[T]) Or(fallback T) T {
	if o.State == StateSet {
		return o.Value
	}
	return fallback
}

// IsNull reports whether o is present and null.
func (o Optional[T]) IsNull() bool { return o.State == StateNull }

// IsZero reports whether o is absent.
func (o Optional[T]) IsZero() bool { return o.State == StateAbsent }

// MarshalJSON writes the value, or null when there is none.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if o.State != StateSet {
		return []byte("null"), nil
	}
	return json.Marshal(&o.Value)
}

// UnmarshalJSON reads null or a value.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	if string(bytes.TrimSpace(data)) == "null" {
		*o = Null[T]()
		return nil
	}
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	*o = Some(value)
	return nil
}
