package serialize

// This file holds every use of unsafe. Beyond field offsets from reflect, it
// assumes only that an interface is a type word and a data word.

import (
	"reflect"
	"unsafe"

	"github.com/lamina-http/lamina/internal/jsontext"
)

// An address locates a value whose type the plan knows.
type address = unsafe.Pointer

func addressOf[T any](p *T) address { return unsafe.Pointer(p) }

// stackAddressOf is addressOf hidden from escape analysis, so that *p can stay
// on the stack. The address must never be stored on the heap, nor reach a
// method with a pointer receiver: see plan.exposesAddress.
//
//go:nosplit
func stackAddressOf[T any](p *T) address {
	bits := uintptr(unsafe.Pointer(p))
	return *(*unsafe.Pointer)(unsafe.Pointer(&bits))
}

func at[T any](p address) *T { return (*T)(p) }

func offset(p address, by uintptr) address { return unsafe.Add(p, by) }

// sliceAt reads a slice of any element type.
func sliceAt(p address) (first address, length int) {
	s := *(*[]struct{})(p)
	return unsafe.Pointer(unsafe.SliceData(s)), len(s)
}

// end returns the first byte of b's spare capacity, which the caller has checked.
func end(b []byte) address { return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), len(b)) }

func window(b []byte) *jsontext.Window { return (*jsontext.Window)(end(b)) }

// skip returns the op n places on, which the assembler has made sure exists.
func (o *op) skip(n int) *op {
	return (*op)(unsafe.Add(unsafe.Pointer(o), n*int(unsafe.Sizeof(*o))))
}

// viewString returns b as a string, valid for as long as b is not changed.
func viewString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// A typeID is the type word of an interface.
type typeID unsafe.Pointer

type interfaceWords struct {
	id   typeID
	data address
}

func unpack(v any) interfaceWords { return *(*interfaceWords)(unsafe.Pointer(&v)) }

// pack builds an interface from a pointer or a map and the ID of its type.
func pack(id typeID, data address) any {
	return *(*any)(unsafe.Pointer(&interfaceWords{id, data}))
}

// idOf takes any type but an interface.
func idOf(t reflect.Type) typeID { return unpack(reflect.Zero(t).Interface()).id }

// storedInDataWord reports whether an interface holds a t itself, as it does a
// pointer, rather than the address of one.
func storedInDataWord(t reflect.Type) bool { return unpack(reflect.Zero(t).Interface()).data == nil }

// methodInterfaceAt reads a variable of any interface type that has methods.
func methodInterfaceAt(p address) any { return *(*interface{ method() })(p) }

func hashID(id typeID) uint { return uint(uint64(uintptr(id)) * 0x9e3779b97f4a7c15 >> 40) }
