package bodyparse

import (
	"reflect"
	"unsafe"
)

// An address is where a decoded value goes. The node that is used with it knows the value's type.
// It is the zero address when the value is only checked.
type address struct{ pointer unsafe.Pointer }

func addressOf[T any](target *T) address { return address{unsafe.Pointer(target)} }

// pointee returns the address that a pointer holds, or that of a slice's first element.
func pointee(v reflect.Value) address { return address{v.UnsafePointer()} }

// as returns the variable at a, which must have the underlying type T.
func as[T any](a address) *T { return (*T)(a.pointer) }

func (a address) plus(offset uintptr) address { return address{unsafe.Add(a.pointer, offset)} }

// pointerTo returns a as a pointer to t.
func (a address) pointerTo(t reflect.Type) reflect.Value { return reflect.NewAt(t, a.pointer) }

// anySlice is a slice whose element type is known only to its node.
type anySlice struct {
	first            address
	length, capacity int
}

// asString returns b without a copy. The string is good only while b stays unchanged.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
