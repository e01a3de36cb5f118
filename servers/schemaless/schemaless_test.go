package schemaless_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/schemaless"
)

func ExampleCodec() {
	out, err := schemaless.Codec{}.Append(nil, map[string]string{"tag": "<b>"})
	fmt.Println(string(out), err)
	// Output: {"tag":"<b>"} <nil>
}

func TestAgreesWithEncodingJSON(t *testing.T) {
	type inner struct{ N **int }
	type nested struct {
		Inner *inner
		List  []*inner
	}
	n := new(7)
	var order model.Order
	require.NoError(t, json.Unmarshal([]byte(model.OrderJSON), &order))
	for _, v := range []any{model.SampleUser(), model.SampleUsers(), &order, nested{}, &nested{&inner{&n}, []*inner{nil, {}}}, nil} {
		want, err := json.Marshal(v)
		require.NoError(t, err)
		got, err := schemaless.Codec{}.Append([]byte("x"), v)
		require.NoError(t, err)
		require.Equal(t, "x"+string(want), string(got))

		var theirs, ours any
		require.NoError(t, json.Unmarshal(want, &theirs))
		require.NoError(t, schemaless.Codec{}.Decode(bytes.NewReader(want), &ours))
		require.Equal(t, theirs, ours)
	}
}

func TestDecodedStringsOutliveTheBuffer(t *testing.T) {
	var first, second struct{ S string }
	require.NoError(t, schemaless.Codec{}.Decode(strings.NewReader(`{"S":"aaa"}`), &first))
	require.NoError(t, schemaless.Codec{}.Decode(strings.NewReader(`{"s":"bbb"}`), &second))
	require.Equal(t, "aaa", first.S)
	require.Equal(t, "bbb", second.S, "names match in any letter case")
}

func TestRefusesMalformedAndBottomlessDocuments(t *testing.T) {
	for _, text := range []string{`{"a":`, `{"a":1} x`, ``, strings.Repeat("[", 20000) + strings.Repeat("]", 20000)} {
		var v any
		require.Error(t, schemaless.Codec{}.Decode(strings.NewReader(text), &v))
	}
}
