package bodyparse_test

import (
	"io"
	"iter"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
)

// drained runs a stream under every split, demands one outcome of all, and returns it.
func drained[T any](t testing.TB, stream func(io.Reader) iter.Seq2[T, error], body string) (values []T, problem string) {
	t.Helper()
	for i, r := range splitsOf([]byte(body)) {
		var got []T
		var last string
		for v, err := range stream(r) {
			require.Empty(t, last, "nothing follows an error")
			if err != nil {
				last = err.Error()
			} else {
				got = append(got, v)
			}
		}
		if i == 0 {
			values, problem = got, last
		}
		require.Equal(t, problem, last, "split %d of %.200q", i, body)
		require.Equal(t, compact(t, values), compact(t, got), "split %d of %.200q", i, body)
	}
	return values, problem
}

type streamCase struct {
	body    string
	want    []int
	problem string
}

func TestElements(t *testing.T) {
	d := decoderOf[int](t, under(t, `{"maximum":100}`))
	for _, c := range []streamCase{
		{"[]", nil, ""},
		{"\uFEFF [ 1,\r\n2 ]\n", []int{1, 2}, ""},
		{"[1,200,3]", []int{1}, "body/1: must be at most 100"},
		{"[1,2", []int{1}, "body/1, line 1, column 5: the input ends inside a number"},
		{"[1,2 ", []int{1, 2}, "body, line 1, column 6: the input ends too soon: expected ',' or ']'"},
		{"[1,]", []int{1}, "body, line 1, column 4: a trailing comma before ']' is not allowed in JSON"},
		{"[1]]", []int{1}, "body, line 1, column 4: expected nothing after the JSON value, found ']'"},
		{"{}", nil, "body: must be of type array, not object"},
		{"", nil, "body: the body is empty"},
	} {
		values, problem := drained(t, d.Elements, c.body)
		assert.Equal(t, c, streamCase{c.body, values, problem})
	}
}

func TestLines(t *testing.T) {
	d := decoderOf[int](t, under(t, `{"maximum":100}`))
	for _, c := range []streamCase{
		{"", nil, ""},
		{"\uFEFF1\r\n\r\n \t\n2 \n3", []int{1, 2, 3}, ""},
		{"1\n\n200\n3\n", []int{1}, "body, line 3: must be at most 100"},
		{"1\n2 3\n", []int{1}, "body, line 2, column 3: expected a line break (LF or CRLF) after the value, found '3'"},
		{"1\n// two\n", []int{1}, "body, line 2, column 1: comments are not allowed in JSON"},
	} {
		values, problem := drained(t, d.Lines, c.body)
		assert.Equal(t, c, streamCase{c.body, values, problem})
	}
	const broken = "{\"name\":\"a\",\"tags\":[],\"n\":1}\n{\"name\":\"b\",\n\"tags\":[],\"n\":1}\n"
	const want = "body, line 2, column 13: the line ends before its value does: in NDJSON each value stays on one line"
	_, problem := drained(t, decoderOf[smallEcho](t).Lines, broken)
	assert.Equal(t, want, problem)
	_, problem = drained(t, decoderOf[schema.Value](t).Lines, broken)
	assert.Equal(t, want, problem)
}

func TestStreamLimits(t *testing.T) {
	d := decoderOf[[]string](t, bodyparse.WithMaxElementBytes(8), bodyparse.WithMaxBytes(40))
	values, problem := drained(t, d.Elements, `[["1234"],      ["12345"]]`)
	assert.Equal(t, [][]string{{"1234"}}, values)
	assert.Equal(t, "body/1: the element is larger than the limit of 8 bytes", problem)
	_, problem = drained(t, d.Lines, "[]\n[\"123456789\",false]")
	assert.Equal(t, "body, line 2: the element is larger than the limit of 8 bytes", problem)
	values, problem = drained(t, d.Lines, strings.Repeat("[\"a\"]\n", 10))
	assert.Len(t, values, 6)
	assert.Equal(t, "body, line 7: the body is larger than the limit of 40 bytes", problem)

	endless := &repeatingReader{text: "a"}
	for _, err := range decoderOf[string](t, bodyparse.WithMaxBytes(1<<40)).Elements(io.MultiReader(strings.NewReader(`["`), endless)) {
		assert.ErrorContains(t, err, "the element is larger than the limit of 1048576 bytes")
	}
	assert.InDelta(t, 2<<20, endless.given, 1<<20)
}

func TestElementLimitHoldsWhenEveryReadEndsInsideAToken(t *testing.T) {
	reads := 0
	rest := readerFunc(func(room []byte) (int, error) {
		reads++
		return copy(room, "ue,tr"), nil
	})
	for _, err := range decoderOf[any](t, bodyparse.WithMaxElementBytes(100)).Elements(io.MultiReader(strings.NewReader("[[tr"), rest)) {
		assert.EqualError(t, err, "body/0: the element is larger than the limit of 100 bytes")
	}
	assert.InDelta(t, 25, reads, 5)
}

func TestElementIsYieldedBeforeMoreIsRead(t *testing.T) {
	d, err := bodyparse.CompileType(reflect.TypeFor[map[string]int]())
	require.NoError(t, err)
	rest := readerFunc(func([]byte) (int, error) {
		t.Error("read past the element")
		return 0, io.EOF
	})
	for start, stream := range map[string]func(io.Reader) iter.Seq2[any, error]{`[{"a":1}`: d.Elements, "{\"a\":1}\n": d.Lines} {
		next, stop := iter.Pull2(stream(io.MultiReader(strings.NewReader(start), rest)))
		v, err, _ := next()
		stop()
		require.NoError(t, err)
		assert.Equal(t, &map[string]int{"a": 1}, v)
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// ordersArray is an array of at least size bytes, and how many orders it has.
func ordersArray(t testing.TB, size int) (io.Reader, int) {
	order := string(payload(t, "order.json"))
	count := size/len(order) + 1
	orders := io.LimitReader(&repeatingReader{text: order + ","}, int64(count*(len(order)+1)-1))
	return io.MultiReader(strings.NewReader("["), orders, strings.NewReader("]")), count
}

func streamsInConstantMemory[T any](t *testing.T) {
	r, want := ordersArray(t, 8<<20)
	before, count := liveHeap(), 0
	for _, err := range decoderOf[T](t, bodyparse.WithMaxBytes(1<<30)).Elements(r) {
		require.NoError(t, err)
		if count++; count%3000 == 0 {
			require.Less(t, liveHeap()-before, int64(1<<20))
		}
	}
	assert.Equal(t, want, count)
}

func TestElementsRunInConstantMemory(t *testing.T) {
	t.Run("struct", streamsInConstantMemory[shopOrder])
	t.Run("Value", streamsInConstantMemory[schema.Value])
}

// BenchmarkElements reports how much more memory the process holds, at its peak, for a 256 MiB array.
func BenchmarkElements(b *testing.B) {
	const size = 256 << 20
	d := decoderOf[shopOrder](b, bodyparse.WithMaxBytes(2*size))
	held := func() float64 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.Sys-stats.HeapReleased) / (1 << 20)
	}
	before, peak := held(), 0.0
	b.SetBytes(size)
	for b.Loop() {
		r, _ := ordersArray(b, size)
		count := 0
		for _, err := range d.Elements(r) {
			if err != nil {
				b.Fatal(err)
			}
			if count++; count%1000 == 0 {
				peak = max(peak, held())
			}
		}
	}
	b.ReportMetric(peak-before, "peak-MiB")
}
