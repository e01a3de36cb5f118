package serialize_test

import (
	"bytes"
	"io"
	"iter"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sequence[T any](last error, values ...T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, v := range values {
			if !yield(v, nil) {
				return
			}
		}
		if last != nil {
			yield(*new(T), last)
		}
	}
}

func repeated[T any](v T, count int) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for range count {
			if !yield(v, nil) {
				return
			}
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestWriteArray(t *testing.T) {
	text := payload(t, "users-100.json")
	users := decoded[[]user](t, text)
	var out bytes.Buffer
	require.NoError(t, compile[user](t).WriteArray(&out, sequence(nil, append(users, users...)...)))
	assert.Equal(t, string(text[:len(text)-1])+","+string(text[1:]), out.String())

	out.Reset()
	require.NoError(t, compile[user](t).WriteArray(&out, sequence[user](nil)))
	assert.Equal(t, "[]", out.String())
}

func TestWriteLinesKeepsEachValueOnOneLine(t *testing.T) {
	var writes []string
	w := writerFunc(func(p []byte) (int, error) {
		writes = append(writes, string(p))
		return len(p), nil
	})
	require.NoError(t, compile[any](t).WriteLines(w, sequence[any](nil, "a\nb", marshals("[\n1\n]"))))
	assert.Equal(t, []string{`"a\nb"` + "\n", "[1]\n"}, writes)
}

func TestStreamsStopAtTheFirstError(t *testing.T) {
	enc := compile[user](t)
	for _, write := range []func(io.Writer, iter.Seq2[user, error]) error{enc.WriteArray, enc.WriteLines} {
		isError(t, "/1/score", "NaN", write(io.Discard, sequence(nil, user{}, user{Score: math.NaN()}, user{})))
		assert.ErrorIs(t, write(io.Discard, sequence(errRefused, user{})), errRefused)
		closed := writerFunc(func([]byte) (int, error) { return 0, io.ErrClosedPipe })
		assert.ErrorIs(t, write(closed, repeated(user{}, math.MaxInt)), io.ErrClosedPipe)
	}
}

func TestFailedArrayIsLeftUnclosed(t *testing.T) {
	var out bytes.Buffer
	require.ErrorIs(t, compile[user](t).WriteArray(&out, sequence(errRefused, make([]user, 1000)...)), errRefused)
	require.NotZero(t, out.Len())
	assert.False(t, bytes.HasSuffix(out.Bytes(), []byte("]")))
}

func TestStreamsUseConstantMemory(t *testing.T) {
	enc, v := compile[user](t), decoded[user](t, payload(t, "user.json"))
	for _, write := range []func(io.Writer, iter.Seq2[user, error]) error{enc.WriteArray, enc.WriteLines} {
		largest := 0
		w := writerFunc(func(p []byte) (int, error) {
			largest = max(largest, cap(p))
			return len(p), nil
		})
		allocations := testing.AllocsPerRun(1, func() { require.NoError(t, write(w, repeated(v, 20_000))) })
		assert.Less(t, allocations, 30.0)
		assert.Less(t, largest, 128<<10)
	}
}
