package fields

import (
	"reflect"
	"strings"
)

// OptionalLayout says where a schema.Optional[T] keeps its parts. For reflect,
// the value is field 0 and the state field 1; both are exported.
type OptionalLayout struct {
	Elem        reflect.Type // T
	ValueOffset uintptr
	StateOffset uintptr // of a schema.State, one byte
}

// Optional reports whether t is a schema.Optional[T], and its layout. Ask before
// looking for marshalers, since an Optional has them too.
func Optional(t reflect.Type) (OptionalLayout, bool) {
	// Package schema imports this one, so the type is known by name.
	module := strings.TrimSuffix(reflect.TypeFor[Field]().PkgPath(), "internal/fields")
	if t.Kind() != reflect.Struct || t.PkgPath() != module+"schema" || !strings.HasPrefix(t.Name(), "Optional[") {
		return OptionalLayout{}, false
	}
	value, state := t.Field(0), t.Field(1)
	return OptionalLayout{Elem: value.Type, ValueOffset: value.Offset, StateOffset: state.Offset}, true
}
