package serialize_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/serialize"
)

func likeEncodingJSON[T any](t *testing.T, v T) {
	t.Helper()
	want, err := json.Marshal(&v)
	require.NoError(t, err)
	writes(t, string(want), v, serialize.WithEscapeHTML())
}

func TestPayloadsComeBackByteForByte(t *testing.T) {
	one, hundred := payload(t, "user.json"), payload(t, "users-100.json")
	writes(t, string(one), decoded[user](t, one))
	writes(t, string(one), decoded[user](t, one), underOwnSchema[user](t))
	writes(t, string(hundred), decoded[[]user](t, hundred))
	order := payload(t, "order.json")
	writes(t, string(order), decoded[schema.Value](t, order))
	writes(t, string(order), decoded[any](t, order), under(t, string(payload(t, "order.schema.json"))))
}

type (
	Named struct {
		A      int
		Hidden string `json:"shadowed"`
	}
	Deeper struct {
		*Named
		D string `json:",omitempty"`
	}
	private struct{ P int }
)

func TestEmbedding(t *testing.T) {
	type outer struct {
		*Deeper
		private
		Shadowed string `json:"shadowed"`
		Skipped  int    `json:"-"`
		Dash     int    `json:"-,"` //nolint:staticcheck // a member named "-" is what is tested
	}
	likeEncodingJSON(t, outer{})
	likeEncodingJSON(t, outer{Deeper: &Deeper{D: "d"}, private: private{1}})
	likeEncodingJSON(t, outer{Deeper: &Deeper{Named: &Named{A: 2, Hidden: "h"}}, Shadowed: "s"})
}

type oddIsZero int

func (o oddIsZero) IsZero() bool { return o%2 == 1 }

type pointerIsZero struct{ N int }

func (p *pointerIsZero) IsZero() bool { return p.N < 0 }

func TestOmitZeroAsksTheType(t *testing.T) {
	type zeros struct {
		Value   oddIsZero                  `json:",omitzero"`
		Pointer *oddIsZero                 `json:",omitzero"`
		Method  pointerIsZero              `json:",omitzero"`
		Iface   interface{ IsZero() bool } `json:",omitzero"`
		Time    time.Time                  `json:",omitzero"`
	}
	likeEncodingJSON(t, zeros{})
	likeEncodingJSON(t, zeros{1, new(oddIsZero(1)), pointerIsZero{-1}, oddIsZero(1), time.Time{}.In(time.FixedZone("", 0))})
	likeEncodingJSON(t, zeros{2, new(oddIsZero(2)), pointerIsZero{1}, oddIsZero(2), time.Unix(5, 0)})
	likeEncodingJSON(t, zeros{Iface: (*oddIsZero)(nil)})
}

type letter byte

func (l letter) MarshalText() ([]byte, error) { return []byte{byte(l)}, nil }

func TestMarshalers(t *testing.T) {
	likeEncodingJSON(t, struct {
		Big     *big.Int
		NilBig  *big.Int
		Addr    netip.Addr
		Keys    map[netip.Addr]int
		Raw     json.RawMessage
		NilRaw  json.RawMessage
		Number  json.Number
		Empty   json.Number
		Letters []letter
		Iface   json.Marshaler
		NilFace fmt.Stringer
		Time    struct{ time.Time }
	}{
		Big: big.NewInt(1 << 62), Addr: netip.IPv6Loopback(), Keys: map[netip.Addr]int{netip.IPv6Loopback(): 1, {}: 2},
		Raw: []byte(" { \"a <\" : [ 1.0 ,\n2 ] } "), Number: "1.50e3", Letters: []letter("a\""), Iface: marshals("[]"),
	})
}

type counter struct{ calls int }

func (c *counter) MarshalJSON() ([]byte, error) {
	c.calls++
	return fmt.Append(nil, c.calls), nil
}

func TestPointerMarshalerIsCalledWhereverTheValueLies(t *testing.T) {
	writes(t, `{"a":1}`, map[string]counter{"a": {}})
	// The box of an interface may be read-only memory, so the method gets a copy.
	writes(t, `[8,8]`, []any{counter{7}, counter{7}})

	own := counter{}
	_, err := compile[counter](t).Append(nil, &own)
	require.NoError(t, err)
	assert.Equal(t, 1, own.calls, "Append passes the caller's own value")
}

type keepsItself struct {
	kept *[]*keepsItself
	n    int
}

func (k *keepsItself) MarshalJSON() ([]byte, error) {
	*k.kept = append(*k.kept, k)
	return []byte("0"), nil
}

func TestMarshalerMayKeepItsReceiver(t *testing.T) {
	var kept []*keepsItself
	enc := compile[[1]struct{ K keepsItself }](t)
	for n := range 3 {
		_, err := enc.AppendValue(nil, [1]struct{ K keepsItself }{{keepsItself{&kept, n}}})
		require.NoError(t, err)
	}
	assert.Equal(t, []int{0, 1, 2}, []int{kept[0].n, kept[1].n, kept[2].n})
}

// disturbing moves its goroutine's stack and runs the collector.
type disturbing struct{}

func (disturbing) MarshalText() ([]byte, error) {
	var descend func(int) int
	descend = func(n int) int {
		if n == 0 {
			return 0
		}
		return descend(n-1) + 1
	}
	descend(50_000)
	runtime.GC()
	return nil, nil
}

func TestValuesOnTheStackSurviveItsMoving(t *testing.T) {
	type local struct {
		First disturbing
		Map   object
		Last  string
	}
	enc := compile[local](t)
	var group sync.WaitGroup
	group.Go(func() { // a fresh goroutine has a small stack
		out, err := enc.AppendValue(nil, local{Map: object{"a": disturbing{}, "b": strings.Repeat("b", 3)}, Last: strings.Repeat("z", 3)})
		assert.NoError(t, err)
		assert.Equal(t, `{"First":"","Map":{"a":"","b":"bbb"},"Last":"zzz"}`, string(out))
	})
	group.Wait()
}

func TestPointerShapedValuesInInterfaces(t *testing.T) {
	n := 5
	likeEncodingJSON(t, []any{
		&n, (*int)(nil), struct{ P *int }{&n}, struct{ P *int }{}, [1]*int{&n}, map[string]int{"a": 1}, struct{}{}, [0]int{}, nil,
		struct {
			Empty struct{}
			P     *int
		}{P: &n},
	})
}

func TestLongAndUnusualKeys(t *testing.T) {
	likeEncodingJSON(t, struct {
		A int `json:"a_name_that_is_far_longer_than_the_constant_text_of_one_op_and_then_longer_still"`
		B int `json:"<é>,omitempty"`
	}{1, 2})
}

func TestNilSliceIsAnEmptyArray(t *testing.T) {
	writes(t, `[]`, []int(nil))
	writes(t, `[]`, []string(nil), under(t, `{"type":"array"}`))
	writes(t, `[]`, []user(nil), under(t, `{"type":["array","null"]}`))
	writes(t, `""`, []byte(nil))
}

func TestNilMapIsAnEmptyObject(t *testing.T) {
	writes(t, `{}`, object(nil))
	writes(t, `{}`, map[int]bool(nil))
}

func TestOptional(t *testing.T) {
	type patch struct {
		Name schema.Optional[string]  `json:"name"`
		Age  schema.Optional[int]     `json:"age"`
		Next schema.Optional[[]patch] `json:"next"`
	}
	for _, opts := range [][]serialize.Option{nil, {underOwnSchema[patch](t)}} {
		writes(t, `{}`, patch{}, opts...)
		writes(t, `{"name":null,"age":0}`, patch{Name: schema.Null[string](), Age: schema.Some(0)}, opts...)
		writes(t, `{"next":[{"name":""}]}`, patch{Next: schema.Some([]patch{{Name: schema.Some("")}})}, opts...)
	}
	writes(t, `[null,1]`, []schema.Optional[int]{{}, schema.Some(1)})
	writes(t, `{"b":1}`, map[string]schema.Optional[int]{"a": {}, "b": schema.Some(1)})
}

func TestHTMLEscapingIsAnOption(t *testing.T) {
	v := object{"<k>": []any{"a&b\u2028", marshals(`"<"`), schema.String(">")}}
	writes(t, "{\"<k>\":[\"a&b\u2028\",\"<\",\">\"]}", v)
	writes(t, `{"\u003ck\u003e":["a\u0026b\u2028","\u003c","\u003e"]}`, v, serialize.WithEscapeHTML())
}

func TestNonFiniteNumberIsAnError(t *testing.T) {
	fails(t, "/1/score", "+Inf is not a JSON number", []user{{}, {Score: math.Inf(1)}})
	fails(t, "/n", "+Inf", object{"n": math.Inf(1)}, under(t, `{"properties":{"n":{"type":"number"}}}`))
	fails(t, "", "NaN", float32(math.NaN()))
	fails(t, "/0", "not a JSON number", schema.Array(schema.Float(math.NaN())))
	fails(t, "", "not a JSON number", json.Number("1,2"))
}

func TestMapValueThatIsAFuncIsAnError(t *testing.T) {
	fails(t, "/f", "func() has no JSON form", object{"a": 1, "f": func() {}})
	fails(t, "/f", "func() has no JSON form", object{"f": func() {}}, under(t, `{"additionalProperties":true}`))
	refuses[map[string]func()](t, "/*", "func() has no JSON form")
}

func TestTypesWithNoJSONFormFailAtCompile(t *testing.T) {
	refuses[struct{ A []struct{ C chan int } }](t, "/A/*/C", "chan int has no JSON form")
	refuses[complex128](t, "", "no JSON form")
	refuses[map[float64]int](t, "", "its keys must be")
	fails[any](t, "", "its keys must be", map[float64]int{1: 1})
	isError(t, "/*", "no JSON form", serialize.Check(reflect.TypeFor[[]chan int]()))
	assert.NoError(t, serialize.Check(reflect.TypeFor[user]()))
}

func TestInvalidUTF8IsAnErrorWithItsPointer(t *testing.T) {
	const bad = "caf\xe9"
	fails(t, "/bio", "UTF-8", user{Bio: strings.Repeat("long ", 20) + bad})
	fails(t, "/0/roles/1", "UTF-8", []user{{Roles: []string{"é", bad}}})
	fails(t, "/a~1b/~0", "UTF-8", object{"a/b": map[string]string{"~": bad}})
	fails(t, "/"+bad, "name is not valid UTF-8", map[string]int{bad: 1})
	fails(t, "/"+bad, "name is not valid UTF-8", schema.Object(schema.Member{Name: bad}))
	fails(t, "/0", "UTF-8", schema.Array(schema.String(bad)))
	fails(t, "", "UTF-8", letter(0xff))
	fails(t, "", "UTF-8", marshals(`"`+bad+`"`))
	fails(t, "/S", "UTF-8", struct {
		S string `json:",string"`
	}{bad})
}

func TestMarshalerRubbishIsAnError(t *testing.T) {
	for _, rubbish := range []marshals{"", " ", "{", "1 2", `1,"admin":true`, "nul", "[1,]", "\"\n\"", "01"} {
		fails(t, "/m", "returned invalid JSON", map[string]marshals{"m": rubbish})
		fails(t, "", "returned invalid JSON", rubbish, under(t, `{"type":"object"}`))
	}
}

var errRefused = errors.New("refused")

type refusing struct{}

func (refusing) MarshalText() ([]byte, error) { return nil, errRefused }

func TestMarshalerErrorIsWrapped(t *testing.T) {
	_, err := compile[[]refusing](t).AppendValue(nil, []refusing{{}})
	require.ErrorIs(t, err, errRefused)
	assert.EqualError(t, err, `serialize: at "/0": MarshalText of serialize_test.refusing: refused`)
	fails(t, "", "refused", map[refusing]int{{}: 1})
}

func TestTimeOutsideRFC3339IsAnError(t *testing.T) {
	fails(t, "/createdAt", "RFC 3339", user{CreatedAt: time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)})
}

type (
	node struct {
		Next *node `json:"next,omitempty"`
	}
	Link         struct{ Items []embeddedLink }
	embeddedLink struct{ *Link }
	selfPointer  *selfPointer
)

func TestCyclesAreErrors(t *testing.T) {
	ring := &node{}
	ring.Next = ring
	slice := []any{nil}
	slice[0] = slice
	table := object{}
	table["self"] = table
	var boxed any
	boxed = &boxed
	link := &Link{}
	link.Items = []embeddedLink{{link}}
	var self selfPointer
	self = &self
	items := make([]schema.Value, 1)
	items[0] = schema.Array(items...)

	recursive := under(t, `{"type":["object","array"],"additionalProperties":{"$ref":"#"},"items":{"$ref":"#"}}`)
	for _, opts := range [][]serialize.Option{nil, {recursive}} {
		for _, v := range []any{ring, slice, table, boxed, link, self, items[0]} {
			_, err := compile[any](t, opts...).Append(nil, &v)
			require.ErrorContains(t, err, "cycle", "%T", v)
			assert.Less(t, len(err.Error()), 300)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	chain := node{&node{&node{}}}
	out, err := compile[node](t, serialize.WithMaxDepth(2)).Append(nil, &chain)
	require.NoError(t, err)
	assert.Equal(t, `{"next":{"next":{}}}`, string(out))
	fails(t, "/next/next", "WithMaxDepth", chain, serialize.WithMaxDepth(1))
}

func TestMisuseIsAnError(t *testing.T) {
	refuses[int](t, "", "WithMaxDepth(0)", serialize.WithMaxDepth(0))
	refuses[int](t, "", "nil schema", serialize.WithSchema(nil))
	isError(t, "", "nil type", serialize.Check(nil))
	_, err := compile[int](t).Append(nil, nil)
	isError(t, "", "nil pointer", err)
}

func TestConcurrentFirstUseOfManyTypes(t *testing.T) {
	enc := compile[any](t, under(t, `{"items":{"patternProperties":{"a":{},"b":{}}}}`))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for length := 1; length < 100; length++ {
				array := reflect.New(reflect.ArrayOf(length, reflect.TypeFor[map[string]int]())).Elem()
				array.Index(0).Set(reflect.ValueOf(map[string]int{"ab": length, "c": 0}))
				out, err := enc.AppendValue(nil, array.Interface())
				assert.NoError(t, err)
				assert.Equal(t, fmt.Sprintf(`[{"ab":%d}%s]`, length, strings.Repeat(",{}", length-1)), string(out))
			}
		})
	}
	group.Wait()
}
