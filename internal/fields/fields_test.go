package fields_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/internal/fields"
	"github.com/lamina-http/lamina/schema"
)

type (
	Leaf  struct{ A, B, C int }
	Left  struct{ Leaf }
	Right struct {
		D int
		*Leaf
	}
	Tagged struct {
		X int `json:"A"`
		B int
	}
	hidden struct{ H int }
	Count  int
	Loop   struct {
		*Loop
		N int
	}
)

// number gives each int in v a value of its own.
func number(v reflect.Value, next *int64, depth int) {
	switch {
	case v.Kind() == reflect.Int && v.CanSet():
		*next++
		v.SetInt(*next)
	case v.Kind() == reflect.Pointer && v.CanSet() && depth < 5:
		v.Set(reflect.New(v.Type().Elem()))
		number(v.Elem(), next, depth+1)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			number(v.Field(i), next, depth+1)
		}
	}
}

func TestAgreesWithEncodingJSON(t *testing.T) {
	structOf := func(tags ...string) any {
		var list []reflect.StructField
		for i, tag := range tags {
			list = append(list, reflect.StructField{Name: fmt.Sprint("F", i), Type: reflect.TypeFor[int](), Tag: reflect.StructTag(tag)})
		}
		return reflect.New(reflect.StructOf(list)).Interface()
	}
	for _, target := range []any{
		&Loop{},
		&struct {
			Left
			Right
		}{},
		&struct {
			Leaf
			Tagged
		}{},
		&struct {
			*Right
			B int
			hidden
			Count
			Left `json:"left"`
		}{},
		structOf(`json:"-"`, `json:"-,"`, `json:"a b"`, `json:"it's"`, `json:",string"`, `json:"x"`, `json:"x"`, `json:"F8"`, ``),
	} {
		v := reflect.ValueOf(target).Elem()
		number(v, new(int64), 0)
		var members []string
		for _, field := range fields.Of(v.Type()) {
			text, err := json.Marshal(v.FieldByIndex(field.Index).Interface())
			require.NoError(t, err)
			if field.Quoted {
				text = fmt.Appendf(nil, "%q", text)
			}
			members = append(members, fmt.Sprintf("%q:%s", field.Name, text))

			holder := v
			for i := range field.Index[1:] {
				if step := v.FieldByIndex(field.Index[:i+1]); step.Kind() == reflect.Pointer {
					require.Equal(t, holder.UnsafeAddr()+field.Through[0].Offset, step.UnsafeAddr())
					holder, field.Through = step.Elem(), field.Through[1:]
				}
			}
			require.Equal(t, holder.UnsafeAddr()+field.Offset, v.FieldByIndex(field.Index).UnsafeAddr())
		}
		want, err := json.Marshal(target)
		require.NoError(t, err)
		assert.Equal(t, string(want), "{"+strings.Join(members, ",")+"}")
	}
}

type Optional[T any] struct{ Value T }

func TestOptional(t *testing.T) {
	layout, ok := fields.Optional(reflect.TypeFor[schema.Optional[int32]]())
	assert.True(t, ok)
	assert.Equal(t, fields.OptionalLayout{Elem: reflect.TypeFor[int32](), StateOffset: 4}, layout)
	_, ok = fields.Optional(reflect.TypeFor[Optional[int32]]())
	assert.False(t, ok)
}
