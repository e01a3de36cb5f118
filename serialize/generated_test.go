package serialize_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/serialize"
)

// A generator makes types and values on which encoding/json is meant to agree
// with us: no nil slice or map, and no invalid UTF-8.
type generator struct {
	*rand.Rand
	text string // an extra piece for strings
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

var leafTypes = []any{
	false, "", "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0),
	float32(0), 0.0, []byte{}, []string{}, time.Time{}, netip.Addr{}, json.Number(""), json.RawMessage{}, oddIsZero(0),
	map[string]string{}, object{}, Deeper{},
}

func (g generator) typ(depth int) reflect.Type {
	if depth == 0 {
		return reflect.TypeOf(pick(g, leafTypes...))
	}
	switch g.IntN(10) {
	case 0:
		return reflect.PointerTo(g.typ(depth - 1))
	case 1:
		return reflect.SliceOf(g.typ(depth - 1))
	case 2:
		return reflect.ArrayOf(g.IntN(3), g.typ(depth-1))
	case 3:
		return reflect.MapOf(reflect.TypeOf(pick[any](g, "", int8(0), uint64(0), netip.Addr{})), g.typ(depth-1))
	case 4:
		return reflect.TypeFor[any]()
	case 5, 6:
		return g.typ(0)
	}
	fields := make([]reflect.StructField, g.IntN(7))
	for i := range fields {
		name := pick(g, "", "", "a", "b", "-", "é<", strings.Repeat("k", g.IntN(70)))
		options := pick(g, "", "", ",omitempty", ",omitzero", ",omitempty,omitzero", ",string", ",string,omitempty")
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: g.typ(depth - 1), Tag: reflect.StructTag(`json:"` + name + options + `"`)}
	}
	return reflect.StructOf(fields)
}

func (g generator) string() string {
	var s strings.Builder
	for range g.IntN(5) {
		s.WriteString(pick(g, "a", "{", `"`, `\`, "\n", "\x00", "é", "😀", "some words that fill more than a vector", g.text))
	}
	return s.String()
}

func (g generator) fill(v reflect.Value, depth int) {
	switch p := v.Addr().Interface().(type) {
	case *time.Time:
		*p = pick(g, time.Time{}, time.Unix(g.Int64N(1e10), pick[int64](g, 0, 5e8, 1)).In(pick(g, time.UTC, time.FixedZone("", -5400))))
	case *netip.Addr:
		*p = pick(g, netip.Addr{}, netip.AddrFrom4([4]byte{10, 0, 0, byte(g.IntN(256))}))
	case *json.Number:
		*p = pick[json.Number](g, "", "-0", "1.50", "1e400")
	case *json.RawMessage:
		*p = []byte(pick(g, "null", ` { "a" : [ 1.0, "<" ] }`, `"x"`))
	default:
		g.fillByKind(v, depth)
	}
}

func (g generator) fillByKind(v reflect.Value, depth int) {
	filled := func(t reflect.Type) reflect.Value {
		inner := reflect.New(t).Elem()
		g.fill(inner, max(depth-1, 0))
		return inner
	}
	switch t := v.Type(); t.Kind() {
	case reflect.Slice:
		v.Set(reflect.MakeSlice(t, 0, 0))
		for range g.IntN(4) {
			v.Set(reflect.Append(v, filled(t.Elem())))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range pick(g, 0, 1, 2, 3, 3, 16) {
			v.SetMapIndex(filled(t.Key()), filled(t.Elem()))
		}
	case reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i), depth)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			g.fill(v.Field(i), depth)
		}
	default:
		switch {
		case g.IntN(4) == 0: // stays zero
		case t.Kind() == reflect.Pointer:
			v.Set(filled(t.Elem()).Addr())
		case t.Kind() == reflect.Interface && depth > 0:
			v.Set(filled(g.typ(depth - 1)))
		case t.Kind() == reflect.Bool:
			v.SetBool(true)
		case t.Kind() == reflect.String:
			v.SetString(g.string())
		case v.CanInt():
			v.SetInt(int64(g.Uint64()) >> g.IntN(64))
		case v.CanUint():
			v.SetUint(g.Uint64() >> g.IntN(64))
		case v.CanFloat():
			v.SetFloat(pick(g, float64(g.IntN(1e6))/100, g.NormFloat64()*math.Pow10(g.IntN(60)-30), math.Copysign(0, -1)))
		}
	}
}

func (g generator) value() any {
	v := reflect.New(g.typ(3))
	g.fill(v.Elem(), 3)
	if g.IntN(2) == 0 {
		return v.Elem().Interface()
	}
	return v.Interface()
}

func checkGenerated(t *testing.T, seed uint64, text string) {
	// Inside a ",string" value these have two equally right spellings.
	text = strings.NewReplacer("<", "", ">", "", "&", "", "\u2028", "", "\u2029", "").Replace(strings.ToValidUTF8(text, "?"))
	g := generator{rand.New(rand.NewPCG(seed, 0)), text}
	v := g.value()
	want, err := json.Marshal(v)
	require.NoError(t, err)

	// Any capacity must do, and nothing beyond it may be touched.
	capacity := g.IntN(len(want) + 130)
	backing := bytes.Repeat([]byte{0xee}, capacity+100)
	got, err := compile[any](t, serialize.WithEscapeHTML()).Append(backing[:0:capacity], &v)
	require.NoError(t, err, "seed %d", seed)
	require.Equal(t, string(want), string(got), "seed %d, type %T", seed, v)
	require.Equal(t, 100, bytes.Count(backing[capacity:], []byte{0xee}), "seed %d", seed)

	if v == nil || reflect.TypeOf(v).Kind() == reflect.Pointer {
		return
	}
	own, err := schema.ForType(reflect.TypeOf(v))
	require.NoError(t, err, "seed %d", seed)
	require.NoError(t, serialize.Check(reflect.TypeOf(v), serialize.WithSchema(own)), "seed %d, type %T", seed, v)
	got, err = compile[any](t, serialize.WithEscapeHTML(), serialize.WithSchema(own)).Append(nil, &v)
	require.NoError(t, err, "seed %d, type %T", seed, v)
	require.Equal(t, string(want), string(got), "under its own schema: seed %d, type %T", seed, v)
}

func TestGeneratedValuesMatchEncodingJSON(t *testing.T) {
	for seed := range uint64(2500) {
		checkGenerated(t, seed, "text")
	}
}

func FuzzAgainstEncodingJSON(f *testing.F) {
	f.Add(uint64(1), "text")
	f.Add(uint64(7), "\x1f\u00ff\ufffd")
	f.Fuzz(checkGenerated)
}

// FuzzMarshalerOutput holds that any bytes from a marshaler give valid JSON or an error.
func FuzzMarshalerOutput(f *testing.F) {
	for _, seed := range []string{`{"a":[1,{"secret":2}],"secret":3}`, ` [ "\ud800", -1e5 ] `, `{"a":`, "\"\xff\""} {
		f.Add([]byte(seed))
	}
	plain := compile[marshals](f)
	filtered := compile[marshals](f, under(f, `{"properties":{"a":{"$ref":"#"}},"items":{"$ref":"#"}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var want bytes.Buffer
		valid := json.Compact(&want, text) == nil && bytes.Equal(text, bytes.ToValidUTF8(text, nil))
		got, err := plain.AppendValue(nil, marshals(text))
		require.Equal(t, valid, err == nil, "error: %v", err)
		if valid {
			require.Equal(t, want.String(), string(got))
		}
		if got, err = filtered.AppendValue(nil, marshals(text)); err == nil {
			require.True(t, json.Valid(got))
			require.Empty(t, namesOtherThan("a", decoded[schema.Value](t, got)))
		}
	})
}

func namesOtherThan(allowed string, v schema.Value) (names []string) {
	for _, item := range v.Items() {
		names = append(names, namesOtherThan(allowed, item)...)
	}
	for _, m := range v.Members() {
		if names = append(names, namesOtherThan(allowed, m.Value)...); m.Name != allowed {
			names = append(names, m.Name)
		}
	}
	return names
}
