package schema_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
)

func TestValueKeepsOrderAndDigits(t *testing.T) {
	text := `{"z":1.50,"a":[12345678901234567890123,-0,1E+2,true,false,null],"s":"é\n\"\u0001","":{}}`
	assert.Equal(t, text, value(t, text).String())
	assert.Equal(t, `{"a":3,"b":2}`, value(t, `{"a":1,"b":2,"a":3}`).String())

	var members []string
	for i := range 300 {
		members = append(members, fmt.Sprintf(`"%d":%d`, i%100, i))
	}
	long := value(t, "{"+strings.Join(members, ",")+"}")
	require.Equal(t, 100, long.Len())
	assert.Equal(t, "299", long.Members()[99].Value.Text())
}

func TestValueAccessors(t *testing.T) {
	n, ok := value(t, `1.2e2`).Int64()
	assert.True(t, ok && n == 120)
	_, ok = value(t, `1.5`).Int64()
	assert.False(t, ok)
	_, ok = value(t, `1e999`).Float64()
	assert.False(t, ok)

	text := schema.String("1")
	_, ok = text.Int64()
	assert.False(t, ok || text.Bool() || text.Len() > 0 || text.Items() != nil || text.Members() != nil)
	assert.Empty(t, schema.Bool(true).Text())
	assert.Equal(t, `[0.1,1e+21,-7,null]`, schema.Array(schema.Float(0.1), schema.Float(1e21), schema.Int(-7), schema.Value{}).String())
}

func TestEditsLeaveTheOriginal(t *testing.T) {
	v := value(t, `{"a":1,"b":2}`)
	assert.Equal(t, `{"a":true,"b":2,"c":null}`, v.With("a", schema.Bool(true)).With("c", schema.Value{}).String())
	assert.Equal(t, `{"b":2}`, v.Without("a").Without("x").String())
	assert.Equal(t, `{"a":1,"b":2}`, v.String())
}

func TestValueNeverWritesBadJSON(t *testing.T) {
	var deep schema.Value
	for range 10_001 {
		deep = schema.Array(deep)
	}
	for _, v := range []schema.Value{schema.Float(math.NaN()), schema.Number("1,2"), schema.String("\xff"), deep} {
		_, err := v.MarshalJSON()
		assert.Error(t, err)
	}
	_, err := schema.ParseValue(bytes.Repeat([]byte("["), 100_000))
	assert.ErrorContains(t, err, "nested more than")
}

func TestOptionalWithEncodingJSON(t *testing.T) {
	type patch struct {
		N schema.Optional[int] `json:"n,omitzero"`
	}
	for text, want := range map[string]schema.Optional[int]{`{}`: {}, `{"n":null}`: schema.Null[int](), `{"n":0}`: schema.Some(0)} {
		var got patch
		require.NoError(t, json.Unmarshal([]byte(text), &got))
		assert.Equal(t, want, got.N)
		written, err := json.Marshal(got)
		require.NoError(t, err)
		assert.Equal(t, text, string(written))
	}
	assert.Error(t, json.Unmarshal([]byte(`{"n":"x"}`), new(patch)))
}

func FuzzParseValue(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e3,"\ud83d\ude00\/"],"a":null}`, `[1,]`, `"\ud800"`, `01`, `{"a" 1}`, ` true `, `[,1]`} {
		f.Add([]byte(seed))
	}
	decode := func(t *testing.T, text []byte) (v any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&v))
		return v
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		v, err := schema.ParseValue(text)
		if err != nil && strings.Contains(err.Error(), "surrogate") {
			return
		}
		text = bytes.TrimPrefix(text, []byte("\uFEFF"))
		require.Equal(t, json.Valid(text) && utf8.Valid(text), err == nil, err)
		if err == nil {
			require.Equal(t, decode(t, text), decode(t, []byte(v.String())))
		}
	})
}
