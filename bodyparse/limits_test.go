package bodyparse_test

import (
	"encoding/json"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
)

// repeatingReader gives text again and again, and counts what it gave.
type repeatingReader struct {
	text  string
	given int64
}

func (r *repeatingReader) Read(room []byte) (int, error) {
	n := 0
	for n < len(room) {
		n += copy(room[n:], r.text[(r.given+int64(n))%int64(len(r.text)):])
	}
	r.given += int64(n)
	return n, nil
}

func TestSizeLimitIsExact(t *testing.T) {
	limit := bodyparse.WithMaxBytes(5)
	assert.Equal(t, 12345, accepted[int](t, "12345", limit))
	for _, body := range []string{"123456", "12345 ", `"abcd"`, "[1,2,3]"} {
		fault := refused[any](t, body, limit)
		assert.Equal(t, 413, fault.Status, body)
		assert.Equal(t, bodyparse.RuleSize, fault.Rule)
	}
	assert.Equal(t, 1, accepted[int](t, "1", bodyparse.WithMaxBytes(math.MaxInt64)))
	assert.Equal(t, 413, refused[[]int](t, "[true,1,2]", limit, bodyparse.WithMaxErrors(3)).Status)
}

func TestEndlessBodyIsRefusedAtTheDefaultLimit(t *testing.T) {
	d := decoderOf[schema.Value](t)
	for start, text := range map[string]string{"": " ", `"`: "a", "1": "1", `{"`: `\n`, "[": `"some text",`} {
		endless := &repeatingReader{text: text}
		var fault *bodyparse.Error
		require.ErrorAs(t, d.Decode(io.MultiReader(strings.NewReader(start), endless), new(schema.Value)), &fault)
		assert.Equal(t, 413, fault.Status)
		assert.EqualValues(t, 1<<20+1, int64(len(start))+endless.given)
	}
}

func TestDepthLimitHoldsForEveryTarget(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat(`{"next":`, depth-1) + "{}" + strings.Repeat("}", depth-1)
	}
	place := "depth " + strings.Repeat("/next", 128)
	assert.NotNil(t, accepted[manyTypes](t, nested(128)).Next)
	breaks[manyTypes](t, place, nested(129))
	breaks[any](t, place, nested(129))
	breaks[schema.Value](t, place, nested(129))
	breaks[json.RawMessage](t, place, nested(129))
	breaks[struct{}](t, place, nested(129))
	flat := bodyparse.WithMaxDepth(1)
	breaks[[][]int](t, "depth /0", `[[]]`, flat)
	breaks[[][0]int](t, "depth /0", `[[]]`, flat)
	breaks[[]map[string]int](t, "depth /0", `[{}]`, flat)
	breaks[schema.Value](t, "depth /0", `[[]]`, flat)
	breaks[json.RawMessage](t, "depth /0", `[[]]`, flat)
	breaks[any](t, "depth /0/0", strings.Repeat("[", 100_000), bodyparse.WithMaxDepth(2))
}

func TestKeyLimitCountsEachObjectWithItsRepeats(t *testing.T) {
	limit := bodyparse.WithMaxKeys(2)
	assert.Len(t, accepted[map[string]any](t, `{"a":{"a":1,"b":2},"b":2}`, limit), 2)
	for _, body := range []string{`{"name":"a","tags":[],"n":1}`, `{"n":1,"n":1,"n":1}`} {
		breaks[smallEcho](t, "keys ", body, limit)
		breaks[schema.Value](t, "keys ", body, limit)
		breaks[any](t, "keys ", body, limit)
	}
	breaks[schema.Value](t, "keys ", listOf("{", "}", 10_001, `"#":0`))
}

func TestMemoryGrowsLinearly(t *testing.T) {
	for _, shape := range hardShapes {
		d := decoderOf[schema.Value](t, under(t, shape.schema), bodyparse.WithMaxKeys(1<<20))
		body := shape.body(20_000)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		require.NoError(t, d.Decode(shapeReader(body, shape.byteByByte), new(schema.Value)), shape.name)
		runtime.ReadMemStats(&after)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(40*len(body)), shape.name)
	}
}
