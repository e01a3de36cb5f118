package serialize

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/lamina-http/lamina/internal/jsontext"
	"github.com/lamina-http/lamina/schema"
)

var (
	jsonMarshalerType = reflect.TypeFor[json.Marshaler]()
	textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()
	providerType      = reflect.TypeFor[schema.Provider]()
)

// implements counts methods with either receiver.
func implements(t, iface reflect.Type) bool { return reflect.PointerTo(t).Implements(iface) }

// exposesAddress reports whether writing a t can pass a pointer into it to a method.
func exposesAddress(t reflect.Type) bool {
	for _, iface := range [...]reflect.Type{jsonMarshalerType, textMarshalerType, zeroReporterType} {
		if implements(t, iface) && !t.Implements(iface) {
			return true
		}
	}
	switch t.Kind() {
	case reflect.Array:
		return exposesAddress(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if exposesAddress(t.Field(i).Type) {
				return true
			}
		}
	}
	return false
}

func marshalerFailed(t reflect.Type, method string, err error) *fault {
	return &fault{message: fmt.Sprintf("%s of %v: %v", method, t, err), cause: err}
}

func malformedOutput(t reflect.Type, text []byte) *fault {
	if !utf8.Valid(text) {
		return faultf("MarshalJSON of %v returned invalid UTF-8", t)
	}
	return faultf("MarshalJSON of %v returned invalid JSON: %v", t, json.Unmarshal(text, new(json.RawMessage)))
}

func (a *assembler) textMarshaler(s subject, p place) {
	if !a.fits(s, schema.KindString, p) {
		return
	}
	id := idOf(reflect.PointerTo(s.typ))
	a.call(func(b []byte, p address, _ int) ([]byte, *fault) {
		text, err := pack(id, p).(encoding.TextMarshaler).MarshalText()
		if err != nil {
			return b, marshalerFailed(s.typ, "MarshalText", err)
		}
		return writeString(b, viewString(text))
	}, p)
}

func (a *assembler) jsonMarshaler(s subject, p place) {
	id := idOf(reflect.PointerTo(s.typ))
	write := func(b []byte, p address, _ int) ([]byte, *fault) {
		text, err := pack(id, p).(json.Marshaler).MarshalJSON()
		if err != nil {
			return b, marshalerFailed(s.typ, "MarshalJSON", err)
		}
		b, valid := jsontext.AppendCompact(b, viewString(text))
		if !valid {
			return b, malformedOutput(s.typ, text)
		}
		return b, nil
	}
	if mask := a.secretsOf(s.typ, p); mask != nil || !s.rules.filtersNothing {
		write = rewriter(write, mask, s.rules)
	}
	a.call(write, p)
}

// provider emits a type that has its own schema, which may name write-only properties.
func (a *assembler) provider(s subject, p place) {
	if mask := a.ownSecretsOf(s.typ, p); mask != nil {
		a.call(rewriter(a.unfiltered(s, p), mask, s.rules), p)
	} else {
		a.byKind(s, p)
	}
}

// rewriter filters JSON that no plan can filter as it is written: it parses what
// whole wrote and writes that again, without what mask marks as write-only.
func rewriter(whole writer, mask *schema.Schema, r *rules) writer {
	return func(b []byte, p address, depth int) ([]byte, *fault) {
		start := len(b)
		b, f := whole(b, p, depth)
		if f != nil {
			return b, f
		}
		kind := kindOfText(b[start])
		if kind < schema.KindArray && r.allows(kind) && (kind != schema.KindNumber || !r.integerOnly()) {
			return b, nil // a scalar has nothing to filter
		}
		v, err := schema.ParseValue(b[start:])
		clear(b[start:]) // or what is filtered out would linger in the spare capacity
		if err != nil {
			return b, faultf("value cannot be filtered by its schema: %v", err)
		}
		if mask != nil {
			v = withoutSecrets(v, mask)
		}
		return r.writeValue(b[:start], v, depth)
	}
}

func kindOfText(first byte) schema.Kind {
	switch first {
	case '{':
		return schema.KindObject
	case '[':
		return schema.KindArray
	case '"':
		return schema.KindString
	case 't', 'f':
		return schema.KindBool
	case 'n':
		return schema.KindNull
	}
	return schema.KindNumber
}
