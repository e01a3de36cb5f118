package serialize_test

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/serialize"
)

// asStruct rebuilds a JSON value with a struct type for each object.
func asStruct(t *testing.T, v schema.Value) any {
	switch v.Kind() {
	case schema.KindArray:
		items := make([]any, v.Len())
		for i, item := range v.Items() {
			items[i] = asStruct(t, item)
		}
		return items
	case schema.KindObject:
		var fields []reflect.StructField
		var values []any
		for i, m := range v.Members() {
			value := asStruct(t, m.Value)
			typ := reflect.TypeOf(value)
			if value == nil {
				typ, value = reflect.TypeFor[schema.Value](), schema.Value{}
			}
			fields = append(fields, reflect.StructField{Name: string(rune('A' + i)), Type: typ, Tag: reflect.StructTag(`json:"` + m.Name + `"`)})
			values = append(values, value)
		}
		s := reflect.New(reflect.StructOf(fields)).Elem()
		for i, value := range values {
			s.Field(i).Set(reflect.ValueOf(value))
		}
		return s.Interface()
	}
	return decoded[any](t, []byte(v.String()))
}

// carriers returns one JSON text in each form that a handler might hold it in.
func carriers(t *testing.T, text string) []any {
	v := decoded[schema.Value](t, []byte(text))
	all := []any{v, asStruct(t, v), decoded[any](t, []byte(text)), json.RawMessage(text), marshals(text)}
	if v.Kind() == schema.KindObject {
		all = append(all, decoded[map[string]json.RawMessage](t, []byte(text)), decoded[map[string]schema.Value](t, []byte(text)))
	}
	return all
}

func TestOnlyDeclaredPropertiesAreWritten(t *testing.T) {
	const payment = `{"type":"object","properties":{"id":{}},"oneOf":[
		{"properties":{"card":{"type":"string"}},"required":["card"]},
		{"properties":{"iban":{"type":"string"}},"required":["iban"]}]}`
	const conditional = `{"properties":{"kind":{}},"if":{"properties":{"kind":{"const":"a"},"x":{}}},
		"then":{"properties":{"a":{}}},"else":{"properties":{"b":{}}}}`
	for _, c := range []struct{ name, schema, value, want string }{
		{"properties", `{"type":"object","properties":{"a":{}}}`, `{"a":1,"x":2}`, `{"a":1}`},
		{"in the schema's order", `{"properties":{"b":{},"a":{}}}`, `{"a":1,"b":2}`, `{"b":2,"a":1}`},
		{"an object with none", `{"type":"object"}`, `{"x":2}`, `{}`},
		{"empty properties", `{"properties":{}}`, `{"x":2}`, `{}`},
		{"the empty schema takes all", `{"properties":{"a":{}}}`, `{"a":{"b":[{"c":1}]}}`, `{"a":{"b":[{"c":1}]}}`},
		{"names match exactly", `{"properties":{"a":{}}}`, `{"A":1}`, `{}`},
		{"at depth", `{"properties":{"a":{"items":{"properties":{"b":{}}}}}}`, `{"a":[{"b":1,"x":2},{"x":3}]}`, `{"a":[{"b":1},{}]}`},
		{"a false property", `{"properties":{"x":false},"additionalProperties":true}`, `{"a":1,"x":2}`, `{"a":1}`},
		{"additionalProperties true", `{"properties":{"b":{}},"additionalProperties":true}`, `{"a":1,"b":2}`, `{"b":2,"a":1}`},
		{"additionalProperties false", `{"properties":{"a":{}},"additionalProperties":false}`, `{"a":1,"x":2}`, `{"a":1}`},
		{"additionalProperties filters", `{"additionalProperties":{"properties":{"b":{}}}}`, `{"a":{"b":1,"x":2}}`, `{"a":{"b":1}}`},
		{"patternProperties", `{"patternProperties":{"^a":{"properties":{"b":{}}}}}`, `{"a1":{"b":1,"x":2},"x":3}`, `{"a1":{"b":1}}`},
		{
			"overlapping patterns", `{"patternProperties":{"a":{"properties":{"p":{}}},"b":{"properties":{"q":{}}}}}`,
			`{"a":{"p":1,"q":2},"ab":{"p":1,"q":2,"x":3}}`, `{"a":{"p":1},"ab":{"p":1,"q":2}}`,
		},
		{
			"unevaluatedProperties", `{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":{"type":"object"}}`,
			`{"a":1,"b":{"x":2}}`, `{"a":1,"b":{}}`,
		},
		{"required alone does not add to properties", `{"properties":{"a":{}},"required":["x"]}`, `{"a":1,"x":2}`, `{"a":1}`},
		{"$ref", `{"$ref":"#/$defs/d","properties":{"a":{}},"$defs":{"d":{"properties":{"b":{}}}}}`, `{"a":1,"b":2,"x":3}`, `{"a":1,"b":2}`},
		{"recursion", `{"properties":{"n":{"$ref":"#"}}}`, `{"n":{"n":{"x":1},"x":2}}`, `{"n":{"n":{}}}`},
		{
			"allOf merges at depth", `{"allOf":[{"properties":{"a":{"properties":{"p":{}}}}},{"properties":{"a":{"properties":{"q":{}}},"b":{}}}]}`,
			`{"a":{"p":1,"q":2,"x":3},"b":4,"x":5}`, `{"a":{"p":1,"q":2},"b":4}`,
		},
		{"a closed part of allOf forbids", `{"allOf":[{"properties":{"a":{}},"additionalProperties":false},{"properties":{"x":{}}}]}`, `{"a":1,"x":2}`, `{"a":1}`},
		{"oneOf, first", payment, `{"card":"c","id":1,"x":2}`, `{"id":1,"card":"c"}`},
		{"oneOf, second", payment, `{"card":5,"iban":"i","x":2}`, `{"iban":"i"}`},
		{"anyOf takes the first match", `{"anyOf":[{"properties":{"a":{}}},{"properties":{"x":{}}}]}`, `{"a":1,"x":2}`, `{"a":1}`},
		{"anyOf by kind", `{"anyOf":[{"properties":{"x":{}}},{"items":{"properties":{"a":{}}}}]}`, `[{"a":1,"x":2}]`, `[{"a":1}]`},
		{"anyOf of arrays", `{"anyOf":[{"items":{"type":"string"}},{"items":{"properties":{"a":{}}}}]}`, `[{"a":1,"x":2}]`, `[{"a":1}]`},
		{"object or null", `{"anyOf":[{"type":"null"},{"type":"object","properties":{"a":{}}}]}`, `{"a":1,"x":2}`, `{"a":1}`},
		{
			"choices within choices", `{"anyOf":[{"required":["z"]},{"oneOf":[{"required":["y"]},{"properties":{"a":{}}}]}]}`,
			`{"a":1,"x":2}`, `{"a":1}`,
		},
		{"then", conditional, `{"a":1,"b":2,"kind":"a","x":3}`, `{"kind":"a","a":1}`},
		{"else", conditional, `{"a":1,"b":2,"kind":"b","x":3}`, `{"kind":"b","b":2}`},
		{"no else", `{"if":{"required":["a"]},"then":{"properties":{"a":{}}}}`, `{"x":1}`, `{}`},
		{"not declares nothing", `{"type":"object","not":{"properties":{"x":{"const":0}}}}`, `{"x":1}`, `{}`},
		{"tuple", `{"prefixItems":[{"properties":{"a":{}}}],"items":{"properties":{"b":{}}}}`, `[{"a":1,"b":2},{"a":1,"b":2}]`, `[{"a":1},{"b":2}]`},
		{"an enumerated object", `{"enum":[{"a":1},2]}`, `{"a":1}`, `{"a":1}`},
		{"default", `{"properties":{"a":{"default":[1]},"b":{"default":2}},"required":["a"]}`, `{"b":0}`, `{"a":[1],"b":0}`},
		{"writeOnly", `{"properties":{"x":{"writeOnly":true,"default":1}},"required":["x"],"additionalProperties":true}`, `{"a":1,"x":2}`, `{"a":1}`},
		{"writeOnly by $ref", `{"properties":{"x":{"$ref":"#/$defs/s"}},"$defs":{"s":{"writeOnly":true}}}`, `{"x":2}`, `{}`},
		{"writeOnly in one part of allOf", `{"allOf":[{"properties":{"x":{}}},{"properties":{"x":{"writeOnly":true}}}]}`, `{"x":2}`, `{}`},
		{"writeOnly in a branch", `{"properties":{"x":{"anyOf":[{"type":"null"},{"writeOnly":true}]}}}`, `{"x":2}`, `{}`},
		{"writeOnly by pattern", `{"properties":{"x1":{}},"patternProperties":{"^x":{"writeOnly":true}},"additionalProperties":true}`, `{"a":1,"x1":2,"x2":3}`, `{"a":1}`},
		{"writeOnly in a later match", `{"anyOf":[{"additionalProperties":true},{"properties":{"x":{"writeOnly":true}}}]}`, `{"a":1,"x":2}`, `{"a":1}`},
		{"bounds are not checked", `{"properties":{"a":{"type":"integer","maximum":0}}}`, `{"a":5}`, `{"a":5}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			enc := compile[any](t, under(t, c.schema))
			for _, v := range carriers(t, c.value) {
				out, err := enc.Append(nil, &v)
				require.NoError(t, err, "%T", v)
				assert.Equal(t, c.want, string(out), "%T", v)
			}
		})
	}
}

func TestValuesThatBreakTheSchemaAreErrors(t *testing.T) {
	for _, c := range []struct{ name, schema, value, pointer, message string }{
		{"missing required", `{"items":{"properties":{"a/b":{}},"required":["a/b"]}}`, `[{"a/b":1},{"x":1}]`, "/1/a~1b", "required property is missing"},
		{"required by allOf", `{"properties":{"a":{}},"allOf":[{"required":["a"]}]}`, `{}`, "/a", "required"},
		{"required by then", `{"if":{"required":["a"]},"then":{"required":["b"]}}`, `{"a":1}`, "/b", "required"},
		{"no branch", `{"properties":{"p":{"oneOf":[{"required":["a"]},{"required":["b"]}]}}}`, `{"p":{"x":1}}`, "/p", "no branch of oneOf"},
		{"wrong type", `{"properties":{"a":{"type":"string"}}}`, `{"a":1}`, "/a", "wants string"},
		{"object for a string", `{"properties":{"a":{"type":"string"}}}`, `{"a":{"x":1}}`, "/a", "wants string"},
		{"null", `{"properties":{"a":{"type":"string"}}}`, `{"a":null}`, "/a", "wants string"},
		{"fraction", `{"items":{"type":"integer"}}`, `[1,2.5]`, "/1", "wants integer"},
		{"array for properties", `{"properties":{"a":{}}}`, `[{"x":1}]`, "", "array"},
		{"object for items", `{"items":{}}`, `{"x":1}`, "", "object"},
		{"object for an enum of scalars", `{"enum":["a"]}`, `{"x":1}`, "", "object"},
		{"more than the const", `{"const":{"a":1}}`, `{"a":1,"x":2}`, "", "enum or const"},
		{"beyond a tuple", `{"prefixItems":[{}]}`, `[1,{"x":1}]`, "/1", "declares no item"},
		{"false", `false`, `1`, "", "allows no value"},
	} {
		t.Run(c.name, func(t *testing.T) {
			enc := compile[any](t, under(t, c.schema))
			for _, v := range carriers(t, c.value) {
				_, err := enc.Append(nil, &v)
				isError(t, c.pointer, c.message, err)
			}
		})
	}
}

func TestNilNullableStringIsNull(t *testing.T) {
	type nick struct {
		Nick *string `json:"nick"`
	}
	for _, nullable := range []string{`{"type":"string","nullable":true}`, `{"type":["string","null"]}`, `{"oneOf":[{"type":"string"},{"type":"null"}]}`} {
		opt := under(t, `{"properties":{"nick":`+nullable+`}}`)
		writes(t, `{"nick":null}`, nick{}, opt)
		writes(t, `{"nick":null}`, object{"nick": nil}, opt)
		writes(t, `{"nick":""}`, nick{new("")}, opt)
	}
}

func TestAnyOfWhoseBranchesOnlyListRequired(t *testing.T) {
	const branches = `"anyOf":[{"required":["a"]},{"required":["b"]}]`
	for _, document := range []string{`{` + branches + `}`, `{"type":"object",` + branches + `}`, `{"properties":{"a":{},"b":{}},` + branches + `}`} {
		for _, v := range append(carriers(t, `{"a":1}`), carriers(t, `{"a":1,"x":2}`)...) {
			writes(t, `{"a":1}`, v, under(t, document))
		}
	}
}

func TestFieldsThatAreLeftOutUnderASchema(t *testing.T) {
	type fields struct {
		Pointer  *string                 `json:"p"`
		Empty    int                     `json:"e,omitempty"`
		Optional schema.Optional[string] `json:"o"`
	}
	const types = `"properties":{"p":{"type":"string"},"e":{},"o":{"type":"string"}}`
	writes(t, `{}`, fields{}, under(t, `{`+types+`}`))
	for _, name := range []string{"p", "e", "o"} {
		fails(t, "/"+name, "required property is missing", fields{}, under(t, `{`+types+`,"required":["`+name+`"]}`))
	}
	fails(t, "/o", "value is null", fields{Optional: schema.Null[string]()}, under(t, `{`+types+`}`))
	fails(t, "/0", "value is null", []*int{nil}, under(t, `{"items":{"type":"integer"}}`))
	fails(t, "/A", "required property is missing", Deeper{}, under(t, `{"required":["A"]}`))

	// A zero is a value, so a default does not replace it.
	defaults := under(t, `{"properties":{"p":{"type":"string","default":"P"},"e":{"default":5},"o":{"default":"O"}},"required":["p"]}`)
	writes(t, `{"p":"P","o":"O"}`, fields{}, defaults)
	writes(t, `{"p":"p","e":1,"o":"o"}`, fields{new("p"), 1, schema.Some("o")}, defaults)
}

func TestSchemaThatDoesNotFitFailsAtCompile(t *testing.T) {
	refuses[user](t, "/id", "int64 is written as number, but the schema wants string", under(t, `{"properties":{"id":{"type":"string"}}}`))
	refuses[[]user](t, "/*/roles/*", "wants integer", under(t, `{"items":{"properties":{"roles":{"items":{"type":"integer"}}}}}`))
	refuses[*user](t, "/age", "has no field for it", under(t, `{"properties":{"age":{}},"required":["age"]}`))
	refuses[user](t, "", "wants array", under(t, `{"type":"array"}`))
	refuses[user](t, "", "wants string or null", under(t, `{"anyOf":[{"type":"string"},{"type":"null"}]}`))
	refuses[user](t, "/createdAt", "wants number", under(t, `{"properties":{"createdAt":{"type":"number"}}}`))
	refuses[map[string]string](t, "/n", "wants integer", under(t, `{"properties":{"n":{"type":"integer"}}}`))
	refuses[[3]int](t, "", "more items", under(t, `{"prefixItems":[{},{}]}`))
	refuses[user](t, "/id", "wants string", under(t, `{"properties":{"id":{"type":"string"}},"anyOf":[{"required":["id"]},{}]}`))
	refuses[letter](t, "", "wants integer", under(t, `{"type":"integer"}`))
}

func TestDynamicReferenceFiltersByItsScope(t *testing.T) {
	opt := under(t, `{"$id":"https://example.com/root",
		"properties":{"a":{"$ref":"names"},"b":{"$ref":"list"}},"$defs":{
		"names":{"$id":"names","$ref":"list","$defs":{"item":{"$dynamicAnchor":"item","properties":{"name":{}}}}},
		"list":{"$id":"list","items":{"$dynamicRef":"#item"},"$defs":{"item":{"$dynamicAnchor":"item","properties":{"id":{}}}}}}}`)
	list := []object{{"id": 1, "name": "n"}}
	writes(t, `{"a":[{"name":"n"}],"b":[{"id":1}]}`, object{"a": list, "b": list}, opt)
}

func TestUndeclaredFieldsAreNotLookedAt(t *testing.T) {
	type row struct {
		ID     int `json:"id"`
		Done   chan int
		Parent *row
	}
	looped := row{ID: 1}
	looped.Parent = &looped
	writes(t, `{"id":1}`, looped, under(t, `{"properties":{"id":{}}}`))
}

func TestTimeFollowsTheFormat(t *testing.T) {
	when := time.Date(2026, 7, 4, 18, 42, 7, 0, time.FixedZone("", 3600))
	writes(t, `"2026-07-04T18:42:07+01:00"`, when, under(t, `{"format":"date-time"}`))
	writes(t, `"2026-07-04"`, when, under(t, `{"type":"string","format":"date"}`))
	writes(t, `"18:42:07+01:00"`, when, under(t, `{"format":"time"}`))
}

func TestRepeatedNameInRawJSONCannotLeak(t *testing.T) {
	opt := under(t, `{"properties":{"a":{"properties":{"b":{}}}}}`)
	writes(t, `{"a":{"b":2}}`, json.RawMessage(`{"a":{"x":1},"\u0061":{"b":2,"x":1}}`), opt)
}

type account struct {
	Name     string `json:"name"`
	Password string `json:"password" writeOnly:"true"`
}

// wrapped writes itself with encoding/json, which knows nothing of writeOnly.
type wrapped struct {
	Owner account              `json:"owner"`
	Teams map[string][]account `json:"teams"`
}

func (w wrapped) MarshalJSON() ([]byte, error) {
	type plain wrapped
	return json.Marshal(plain(w))
}

type selfDescribed struct {
	Name  string `json:"name"`
	Token string `json:"token"`
}

func (selfDescribed) JSONSchema() string {
	return `{"type":"object","properties":{"name":{},"token":{"writeOnly":true}}}`
}

func TestWriteOnlyFieldIsNeverWritten(t *testing.T) {
	a := account{"ada", "hunter2"}
	const safe = `{"name":"ada"}`
	open := under(t, `{"type":["object","array"],"additionalProperties":true}`)
	for _, opts := range [][]serialize.Option{nil, {open}, {under(t, `{"anyOf":[{"required":["z"]},{}]}`)}} {
		writes(t, safe, a, opts...)
		writes(t, safe, struct{ account }{a}, opts...)
		writes(t, safe, struct{ *account }{&a}, opts...)
		writes(t, safe, schema.Some(a), opts...)
		writes(t, safe, struct{ schema.Optional[account] }{schema.Some(a)}, opts...)
		writes(t, `{"k":`+safe+`}`, map[string]account{"k": a}, opts...)
		writes(t, `{"k":[`+safe+`]}`, object{"k": []any{&a}}, opts...)
		writes(t, `{"owner":`+safe+`,"teams":{"k":[`+safe+`]}}`, wrapped{a, map[string][]account{"k": {a}}}, opts...)
		writes(t, `[`+safe+`]`, []selfDescribed{{"ada", "hunter2"}}, opts...)
	}
	writes(t, safe, a, underOwnSchema[account](t))
	writes(t, safe, a, under(t, `{"properties":{"name":{},"password":{"default":"x"}},"required":["password"]}`))
}

func TestOwnSchemaChangesNothing(t *testing.T) {
	type everything struct {
		Any    any
		Map    object
		Value  schema.Value
		Raw    json.RawMessage
		Custom marshals
		Bytes  []byte
		Quoted *int `json:",string"`
		Number json.Number
		Array  [2]uint8
		Keys   map[int]greeting
		Next   *everything
	}
	inner := object{"a": object{"b": 1}}
	v := everything{
		inner, inner, decoded[schema.Value](t, []byte(`{"a":{"b":1}}`)), []byte(`{"a":1}`), `{"a":1}`, []byte("x"),
		new(1), "1.5", [2]uint8{1, 2}, map[int]greeting{1: {"a"}}, &everything{Custom: "null"},
	}
	want, err := compile[everything](t).Append(nil, &v)
	require.NoError(t, err)
	writes(t, string(want), v, underOwnSchema[everything](t))
}
