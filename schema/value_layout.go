package schema

import "unsafe"

// Value is any JSON value, in two words. Objects keep the order of their members
// and numbers keep their digits. The zero Value is null.
//
// A Value never changes, so it may be shared between goroutines; do not modify
// the slices that it returns. Compare with [Value.Equal]: reflect.DeepEqual sees
// only addresses.
type Value struct {
	_    [0]func()      // forbids ==
	data unsafe.Pointer // the first byte, item or member
	word uint64         // the length (for a boolean, 0 or 1) above the kind
}

const kindBits = 8

func pack(kind Kind, length int) uint64 { return uint64(length)<<kindBits | uint64(kind) }

func (v Value) length() int { return int(v.word >> kindBits) }

// String returns a JSON string.
func String(text string) Value {
	return Value{data: unsafe.Pointer(unsafe.StringData(text)), word: pack(KindString, len(text))}
}

// Number returns the JSON number that is written as digits, such as "-1.50e3".
// The text is not checked here: if it is no JSON number, validating or encoding
// the value fails.
func Number(digits string) Value {
	return Value{data: unsafe.Pointer(unsafe.StringData(digits)), word: pack(KindNumber, len(digits))}
}

// Array returns a JSON array. It keeps the slice, which must not change afterwards.
func Array(items ...Value) Value {
	return Value{data: unsafe.Pointer(unsafe.SliceData(items)), word: pack(KindArray, len(items))}
}

// Object returns a JSON object. The names must differ from each other. It keeps
// the slice, which must not change afterwards.
func Object(members ...Member) Value {
	return Value{data: unsafe.Pointer(unsafe.SliceData(members)), word: pack(KindObject, len(members))}
}

// Text returns the content of a string or the digits of a number, and "" for
// any other kind.
func (v Value) Text() string {
	if kind := v.Kind(); kind != KindString && kind != KindNumber {
		return ""
	}
	return unsafe.String((*byte)(v.data), v.length())
}

// Items returns the items of an array, and nil for any other kind.
func (v Value) Items() []Value {
	if v.Kind() != KindArray {
		return nil
	}
	return unsafe.Slice((*Value)(v.data), v.length())
}

// Members returns the members of an object in order, and nil for any other kind.
func (v Value) Members() []Member {
	if v.Kind() != KindObject {
		return nil
	}
	return unsafe.Slice((*Member)(v.data), v.length())
}

// identity is a Value as a map key. Equal identities mean equal values, but not
// the reverse.
type identity struct {
	data unsafe.Pointer
	word uint64
}

func (v Value) identity() identity { return identity{v.data, v.word} }
