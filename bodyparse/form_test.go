package bodyparse

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lamina-http/lamina/schema"
)

func formDecoder[T any](t testing.TB, opts ...Option) *Decoder[T] {
	t.Helper()
	d, err := Compile[T](opts...)
	require.NoError(t, err)
	return d
}

func formSchema(t testing.TB, document string) Option {
	t.Helper()
	s, err := schema.Parse([]byte(document))
	require.NoError(t, err)
	return WithSchema(s)
}

// formOutcome writes a value as JSON, or a refusal as "status rule pointer".
func formOutcome(t testing.TB, v any, err error) string {
	t.Helper()
	if err != nil {
		var fault *Error
		require.ErrorAs(t, err, &fault)
		return strings.TrimSpace(fmt.Sprintf("%d %s %s", fault.Status, fault.Rule, fault.Pointer))
	}
	var out strings.Builder
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	require.NoError(t, enc.Encode(v))
	return strings.TrimSpace(out.String())
}

// formCases checks each query as a query and as a body.
func formCases[T any](t *testing.T, d *Decoder[T], cases map[string]string) {
	t.Helper()
	for query, want := range cases {
		var fromQuery, fromBody T
		err := d.DecodeQuery(query, &fromQuery)
		assert.Equal(t, want, formOutcome(t, fromQuery, err), "query %.200s: %v", query, err)
		err = d.DecodeForm(strings.NewReader(query), &fromBody)
		assert.Equal(t, want, formOutcome(t, fromBody, err), "form %.200s: %v", query, err)
	}
}

func TestFormTextIsCoercedToTheFieldType(t *testing.T) {
	type form struct {
		N    int8                 `json:"n,omitempty" minimum:"-9"`
		Big  int64                `json:"big,omitempty"`
		F    float64              `json:"f,omitempty"`
		B    *bool                `json:"b,omitempty"`
		S    string               `json:"s,omitempty"`
		Q    int                  `json:"q,omitempty,string"`
		At   *time.Time           `json:"at,omitempty"`
		Opt  schema.Optional[int] `json:"opt,omitzero"`
		Data []byte               `json:"data,omitempty"`
	}
	formCases(t, formDecoder[form](t), map[string]string{
		"":                        `{}`,
		"n=5&f=1.5&s=5&other=1":   `{"n":5,"f":1.5,"s":"5"}`,
		"n=007&f=-.5":             `{"n":7,"f":-0.5}`,
		"n=%2B5&f=1e3":            `{"n":5,"f":1000}`,
		"big=9007199254740993":    `{"big":9007199254740993}`,
		"q=12&data=aGk=":          `{"q":"12","data":"aGk="}`,
		"b=on":                    `{"b":true}`,
		"b=True":                  `{"b":true}`,
		"b=0":                     `{"b":false}`,
		"b=0&b=1":                 `{"b":true}`,
		"at=2026-01-02T03:04:05Z": `{"at":"2026-01-02T03:04:05Z"}`,
		"s=a+b%2Bc;d=%zz%":        `{"s":"a b+c;d=%zz%"}`,
		"n=&f=&b=&at=&s=":         `{}`,
		"opt=":                    `{"opt":null}`,
		"opt=0":                   `{"opt":0}`,
		"n=-10":                   "400 minimum /n",
		"n=128":                   "400 maximum /n",
		"n=1.5":                   "400 type /n",
		"n=0x10":                  "400 type /n",
		"n=+5":                    "400 type /n",
		"n=-":                     "400 type /n",
		"n=--1":                   "400 type /n",
		"n=.":                     "400 type /n",
		"f=1,5":                   "400 type /f",
		"f=NaN":                   "400 type /f",
		"f=e3":                    "400 type /f",
		"b=maybe":                 "400 type /b",
		"s[]=x":                   "400 type /s",
		"s[a]=x":                  "400 type /s",
		"at=noon":                 "400 format /at",
		"s=%FF":                   "400 charset /s",
		"%FF=1":                   "400 charset",
	})
}

func TestFormBlankCountsAsNotSentWhereNoTextFits(t *testing.T) {
	type form struct {
		Age  int    `json:"age"`
		Page int    `json:"page" default:"1"`
		Name string `json:"name,omitempty" minLength:"1"`
		IDs  []int  `json:"ids,omitempty"`
	}
	formCases(t, formDecoder[form](t), map[string]string{
		"age=3&page=&ids=":       `{"age":3,"page":1}`,
		"age=":                   "400 required /age",
		"age=3&name=":            "400 minLength /name",
		"age=3&ids=1&ids=&ids=2": "400 type /ids/1",
	})
}

func TestQuerySingleValueBecomesAnArray(t *testing.T) {
	type query struct {
		Tag []string `json:"tag"`
	}
	formCases(t, formDecoder[query](t), map[string]string{
		"tag=go":                     `{"tag":["go"]}`,
		"tag=":                       `{"tag":[""]}`,
		"tag=a,b":                    `{"tag":["a,b"]}`,
		"tag=a&x=1&tag=b":            `{"tag":["a","b"]}`,
		"tag[]=a":                    `{"tag":["a"]}`,
		"tag%5B%5D=a&tag%5B%5D=b":    `{"tag":["a","b"]}`,
		"tag[10]=c&tag[2]=b&tag[]=d": `{"tag":["b","c","d"]}`,
		"tag[x]=a":                   "400 type /tag",
	})
}

func TestFormThirtyIndexesMakeAnArrayNeverAnObject(t *testing.T) {
	var pairs []string
	for i := range 30 {
		pairs = append(pairs, fmt.Sprintf("n[%d]=x", i))
	}
	query := strings.Join(pairs, "&")
	cases := map[string]string{
		query:                       `{"n":[` + strings.Repeat(`"x",`, 29) + `"x"]}`,
		"n[9999]=x":                 `{"n":["x"]}`,
		"n[10000]=x":                "400 keys /n",
		"n[99999999999999999999]=x": "400 keys /n",
	}
	formCases(t, formDecoder[any](t), cases)
	formCases(t, formDecoder[map[string][]string](t), cases)
}

func TestFormRepeatedScalarIsCheckedEachTimeAndTheLastWins(t *testing.T) {
	type form struct {
		N    int64   `json:"n,omitempty" minimum:"1"`
		Each []int16 `json:"each,omitempty"`
	}
	formCases(t, formDecoder[form](t), map[string]string{
		"n=1&n=2":                 `{"n":2}`,
		"n=0&n=2":                 "400 minimum /n",
		"n=x&n=2":                 "400 type /n",
		"n=2&n=0":                 "400 minimum /n",
		"each[0]=1&each[0]=2":     `{"each":[2]}`,
		"each[0]=x&each[0]=2":     "400 type /each/0",
		"each[0]=40000&each[0]=2": "400 maximum /each/0",
	})
	var v form
	require.Error(t, formDecoder[form](t).DecodeQuery("n=99999999999999999999&n=2", &v))

	for _, rule := range []string{``, `,"not":{"required":["z"]}`} {
		formCases(t, formDecoder[schema.Value](t, formSchema(t, `{"maxProperties":2,"properties":{"n":{"type":"integer","minimum":1}}`+rule+`}`)), map[string]string{
			"n=1&m=x&n=2": `{"n":2,"m":"x"}`,
			"n=0&n=2":     "400 minimum /n",
		})
	}
}

func TestFormWithoutASchemaKeepsTextAndOrder(t *testing.T) {
	formCases(t, formDecoder[schema.Value](t), map[string]string{
		"z=1&a=true&e=&bare":      `{"z":"1","a":"true","e":"","bare":""}`,
		"a=1&a=2":                 `{"a":["1","2"]}`,
		"a[b][c]=1&a[d][]=2":      `{"a":{"b":{"c":"1"},"d":["2"]}}`,
		"a[1][x]=2&a[0][x]=1":     `{"a":[{"x":"1"},{"x":"2"}]}`,
		"a[][x]=1&a[][x]=2":       `{"a":[{"x":"1"},{"x":"2"}]}`,
		"a[][]=1":                 `{"a":[["1"]]}`,
		"a[0]=1&a[k]=2":           `{"a":{"0":"1","k":"2"}}`,
		"a[01]=1":                 `{"a":{"01":"1"}}`,
		"a[=1&[b]=2&c[d]e=3&=4":   `{"a[":"1","[b]":"2","c[d]e":"3","":"4"}`,
		"a[[b]]=1&a.b=2":          `{"a[[b]]":"1","a.b":"2"}`,
		"x[a/b]=1&x[a/b][c]=2":    "400 syntax /x/a~1b",
		"a[b]=1&a[]=2":            "400 syntax /a",
		"__proto__[polluted]=yes": `{"__proto__":{"polluted":"yes"}}`,
	})
	formCases(t, formDecoder[schema.Value](t, WithLiteralNames()), map[string]string{"a[b]=1&c[]=2": `{"a[b]":"1","c[]":"2"}`})
}

func TestFormBindsNestedAndRecursiveTypes(t *testing.T) {
	type tree struct {
		N     int            `json:"n,omitempty"`
		Kids  []tree         `json:"kids,omitempty"`
		Next  *tree          `json:"next,omitempty"`
		ByID  map[string]int `json:"by,omitempty"`
		Plain int            `json:"page[size],omitempty"`
	}
	formCases(t, formDecoder[tree](t), map[string]string{
		"kids[0][kids][0][n]=3&next[next][n]=4": `{"kids":[{"kids":[{"n":3}]}],"next":{"next":{"n":4}}}`,
		"by[0]=1&by[123456789]=2":               `{"by":{"0":1,"123456789":2}}`,
		"page[size]=5":                          `{"page[size]":5}`,
		"kids[0][n]=1&kids[1][n]=x":             "400 type /kids/1/n",
		"kids[0][by][a~b]=%FF":                  "400 charset /kids/0/by/a~0b",
		"kids=1":                                "400 type /kids/0",
	})
}

func TestFormFollowsReferencesAndCombinators(t *testing.T) {
	d := formDecoder[schema.Value](t, formSchema(t, `{
		"$defs": {"count": {"type": "integer"}, "nest": {"type": "array", "items": {"$ref": "#/$defs/nest"}}},
		"allOf": [{"properties": {"both": {"type": ["string", "boolean"]}, "size": {"type": ["string", "integer"]}}},
			{"properties": {"both": {"type": "boolean"}, "size": {"pattern": "^[SML]$"}}}],
		"patternProperties": {"^is_": {"type": "boolean"}},
		"if": {"required": ["on"]}, "then": {"properties": {"on": {"type": "number"}}},
		"properties": {
			"ref": {"$ref": "#/$defs/count"},
			"nest": {"$ref": "#/$defs/nest"},
			"null": {"type": "integer", "nullable": true},
			"level": {"enum": [1, 2, "max"]},
			"limit": {"anyOf": [{"const": "all"}, {"$ref": "#/$defs/count"}]},
			"either": {"type": ["integer", "string"]},
			"some": {"oneOf": [{"type": "integer"}, {"type": "array", "items": {"type": "integer"}}]},
			"pair": {"type": "array", "prefixItems": [{"type": "string"}, {"type": "boolean"}], "items": {"type": "number"}},
			"pay": {"oneOf": [
				{"properties": {"kind": {"const": "card"}, "id": {"type": "integer"}}, "additionalProperties": false},
				{"properties": {"kind": {"const": "bank"}, "id": {"type": "string"}}, "additionalProperties": false}]}
		}}`))
	formCases(t, d, map[string]string{
		"ref=1&both=1&is_x=on&on=2.50": `{"ref":1,"both":true,"is_x":true,"on":2.50}`,
		"null=":                        `{"null":null}`,
		"level=2&limit=5&either=5":     `{"level":2,"limit":5,"either":"5"}`,
		"level=max&limit=all":          `{"level":"max","limit":"all"}`,
		"size=M":                       `{"size":"M"}`,
		"size=38":                      `{"size":38}`,
		"level=3":                      "400 enum /level",
		"some=1":                       `{"some":1}`,
		"some=1&some=2":                `{"some":[1,2]}`,
		"pair=1&pair=1&pair=1":         `{"pair":["1",true,1]}`,
		"pay[id]=7&pay[kind]=card":     `{"pay":{"id":7,"kind":"card"}}`,
		"pay[id]=7&pay[kind]=bank":     `{"pay":{"id":"7","kind":"bank"}}`,
		"nest=1":                       "400 type /nest/0",
	})
}

func TestFormUsesTheGoTypeWhereTheSchemaIsSilent(t *testing.T) {
	type form struct {
		N    int   `json:"n"`
		List []int `json:"list"`
	}
	formCases(t, formDecoder[form](t, formSchema(t, `{"properties":{"n":{"minimum":2},"list":{}}}`)), map[string]string{
		"n=2&list=3": `{"n":2,"list":[3]}`,
		"n=1":        "400 minimum /n",
	})
}

func TestFormUnknownFieldsFollowTheSchema(t *testing.T) {
	type closed struct {
		_ struct{} `additionalProperties:"false"`
		A int      `json:"a"`
	}
	formCases(t, formDecoder[closed](t), map[string]string{"a=1&b=": "400 additionalProperties /b"})
	formCases(t, formDecoder[closed](t, WithStripUnknown()), map[string]string{"a=1&b=2": `{"a":1}`})
}

func TestFormLimits(t *testing.T) {
	formCases(t, formDecoder[any](t, WithMaxKeys(3), WithMaxDepth(3), WithMaxBytes(40)), map[string]string{
		"a=1&a=2&a=3":                  `{"a":["1","2","3"]}`,
		"a=1&a=2&a=3&a=4":              "400 keys",
		"a[b][c]=1":                    `{"a":{"b":{"c":"1"}}}`,
		"a[b][c][]=1":                  "400 depth /a",
		"a[b][c]=1&d[e][f]=1":          "400 keys",
		"a=" + strings.Repeat("x", 38): `{"a":"` + strings.Repeat("x", 38) + `"}`,
		"a=" + strings.Repeat("x", 39): "413 size",
	})
	formCases(t, formDecoder[any](t), map[string]string{"a" + strings.Repeat("[]", 400_000): "400 depth /a"})
	for _, opt := range []Option{WithMaxParts(0), WithMaxFiles(-1), WithMaxFileBytes(0), WithMaxFieldBytes(0), WithMaxMemoryBytes(0)} {
		_, err := Compile[any](opt)
		assert.ErrorContains(t, err, "at least 1")
	}
}

// formShapes are the inputs that would make a careless parser quadratic.
var formShapes = map[string]func(i, n int) string{
	"keys":       func(i, _ int) string { return "k" + strconv.Itoa(i) + "=v" },
	"repeats":    func(int, int) string { return "k=v" },
	"descending": func(i, n int) string { return "k[" + strconv.Itoa(n-1-i) + "]=v" },
	"nested":     func(i, _ int) string { return "k[][a" + strconv.Itoa(i) + "]=v" },
}

func formOfShape(pair func(i, n int) string, n int) string {
	pairs := make([]string, n)
	for i := range pairs {
		pairs[i] = pair(i, n)
	}
	return strings.Join(pairs, "&")
}

func TestFormMemoryGrowsLinearly(t *testing.T) {
	d := formDecoder[schema.Value](t, WithMaxKeys(100_000))
	for name, pair := range formShapes {
		allocated := func(n int) uint64 {
			query := formOfShape(pair, n)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			require.NoError(t, d.DecodeQuery(query, new(schema.Value)))
			runtime.ReadMemStats(&after)
			return after.TotalAlloc - before.TotalAlloc
		}
		small := allocated(3000)
		assert.Less(t, allocated(30_000), 30*small, name)
	}
}

func TestFormDeepChoicesDoNotMultiply(t *testing.T) {
	const next = `{"anyOf":[{"$ref":"#/$defs/a"},{"$ref":"#/$defs/b"}]}`
	const node = `{"type":"object","properties":{"n":{"type":"integer"},"x":` + next + `}}`
	d := formDecoder[any](t, formSchema(t, `{"$ref":"#/$defs/a","$defs":{"a":`+node+`,"b":`+node+`}}`))
	formCases(t, d, map[string]string{
		"x" + strings.Repeat("[x]", 99) + "[n]=1": strings.Repeat(`{"x":`, 100) + `{"n":1}` + strings.Repeat("}", 100),
	})
}

func TestPairsBindToATypeMadeAtRunTime(t *testing.T) {
	typ := reflect.StructOf([]reflect.StructField{
		{Name: "ID", Type: reflect.TypeFor[int](), Tag: `json:"id"`},
		{Name: "Token", Type: reflect.TypeFor[string](), Tag: `json:"x-token"`},
	})
	d, err := CompileType(typ)
	require.NoError(t, err)
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			v := reflect.New(typ)
			err := d.DecodePairs(maps.All(map[string]string{"id": strconv.Itoa(i), "x-token": "a+b%20"}), v.Interface())
			assert.Equal(t, fmt.Sprintf(`{"id":%d,"x-token":"a+b%%20"}`, i), formOutcome(t, v.Interface(), err))
		})
	}
	wg.Wait()
	assert.Error(t, d.DecodeQuery("id=1&x-token=", new(int)))
}

func TestFormReadsWhatNetURLWrites(t *testing.T) {
	d := formDecoder[map[string][]string](t, WithLiteralNames())
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOfN(rapid.String(), rapid.SliceOfN(rapid.String(), 1, 3), 1, 20).Draw(t, "form")
		var got map[string][]string
		require.NoError(t, d.DecodeForm(strings.NewReader(url.Values(want).Encode()), &got))
		require.Equal(t, want, got)
	})
}

func TestPairsStopAtTheFirstFaultAndLeaveTheTargetZero(t *testing.T) {
	endless := func(yield func(string, string) bool) {
		for yield("a", "1") {
		}
	}
	v := map[string]string{"stale": "x"}
	err := formDecoder[map[string]string](t).DecodePairs(endless, &v)
	assert.Equal(t, "400 keys", formOutcome(t, v, err))
	assert.Nil(t, v)
}

func TestFormAndJSONAgreeOnEveryRule(t *testing.T) {
	type line struct {
		SKU string  `json:"sku" maxLength:"3"`
		Qty int     `json:"qty" minimum:"0" maximum:"50"`
		Net float64 `json:"net"`
		Wet bool    `json:"wet"`
	}
	type order struct {
		Lines []line `json:"lines" maxItems:"3"`
	}
	d := formDecoder[order](t)
	rapid.Check(t, func(rt *rapid.T) {
		var sent order
		var pairs []string
		for i := range rapid.IntRange(1, 4).Draw(rt, "lines") {
			l := line{rapid.StringN(0, 4, -1).Draw(rt, "sku"), rapid.IntRange(-1, 55).Draw(rt, "qty"), rapid.Float64().Draw(rt, "net"), rapid.Bool().Draw(rt, "wet")}
			sent.Lines = append(sent.Lines, l)
			pairs = append(pairs, fmt.Sprintf("lines[%d][sku]=%s&lines[%[1]d][qty]=%[3]d&lines[%[1]d][net]=%[4]s&lines[%[1]d][wet]=%[5]t",
				i, url.QueryEscape(l.SKU), l.Qty, url.QueryEscape(fmt.Sprint(l.Net)), l.Wet))
		}
		text, err := json.Marshal(sent)
		require.NoError(rt, err)
		var fromJSON, fromForm order
		jsonErr := d.Decode(strings.NewReader(string(text)), &fromJSON)
		formErr := d.DecodeQuery(strings.Join(pairs, "&"), &fromForm)
		require.Equal(rt, formOutcome(t, fromJSON, jsonErr), formOutcome(t, fromForm, formErr))
	})
}

func FuzzQuery(f *testing.F) {
	for _, seed := range []string{"a=1&a=2&b=%41+", "a[0][b][]=1&a[]=2", "n=007&list[1]=.5&next[next][n]=", "%zz=%ff&[=]", "a=1&a[b]=2"} {
		f.Add(seed)
	}
	type node struct {
		N    int       `json:"n,omitempty"`
		List []float64 `json:"list,omitempty"`
		Next *node     `json:"next,omitempty"`
	}
	flat, generic, typed := formDecoder[map[string][]string](f, WithLiteralNames()), formDecoder[schema.Value](f), formDecoder[node](f)
	f.Fuzz(func(t *testing.T, query string) {
		var n node
		err := typed.DecodeQuery(query, &n)
		formOutcome(t, n, err)
		var v schema.Value
		if err := generic.DecodeQuery(query, &v); err != nil {
			require.ErrorAs(t, err, new(*Error))
		} else {
			require.True(t, json.Valid([]byte(v.String())))
		}

		want, err := url.ParseQuery(query)
		if err != nil {
			return
		}
		valid := true
		for name, values := range want {
			valid = valid && utf8.ValidString(name+"&"+strings.Join(values, "&"))
		}
		got := map[string][]string{}
		err = flat.DecodeQuery(query, &got)
		require.Equal(t, valid, err == nil, err)
		if valid {
			require.Equal(t, map[string][]string(want), got)
		}
	})
}

func BenchmarkQuery(b *testing.B) {
	type search struct {
		Q    string   `json:"q" maxLength:"100"`
		Page int      `json:"page" minimum:"1"`
		Tag  []string `json:"tag"`
	}
	const query = "q=red+shoes&page=3&tag=sale&tag=new"
	b.Run("lamina", func(b *testing.B) {
		d := formDecoder[search](b)
		b.ReportAllocs()
		var v search
		for b.Loop() {
			v = search{}
			if err := d.DecodeQuery(query, &v); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("url.ParseQuery-unbound", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := url.ParseQuery(query); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkFormScaling(b *testing.B) {
	d := formDecoder[schema.Value](b, WithMaxKeys(100_000))
	for name, pair := range formShapes {
		for _, n := range []int{2000, 20_000} {
			query := formOfShape(pair, n)
			b.Run(name+"/"+strconv.Itoa(n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := d.DecodeQuery(query, new(schema.Value)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
