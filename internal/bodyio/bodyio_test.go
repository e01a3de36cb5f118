package bodyio

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var formats = []string{"gzip", "deflate", "raw deflate", "br", "zstd"}

func header(format string) string { return strings.TrimPrefix(format, "raw ") }

func compress(t testing.TB, format string, data []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	var err error
	switch format {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "deflate":
		w = zlib.NewWriter(&out)
	case "raw deflate":
		w, err = flate.NewWriter(&out, 1)
	case "br":
		w = brotli.NewWriterLevel(&out, 2)
	case "zstd":
		w, err = zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest))
	}
	require.NoError(t, err)
	_, err = w.Write(data)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return out.Bytes()
}

func decompress(r io.Reader, encoding string, max int64) ([]byte, error) {
	body, err := Decompress(r, encoding, max)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

func TestLimitFailsOnlyPastTheLimit(t *testing.T) {
	same := func(r io.Reader) io.Reader { return r }
	for _, chop := range []func(io.Reader) io.Reader{same, iotest.OneByteReader, iotest.DataErrReader} {
		for _, limit := range []int64{0, 1, 8, math.MaxInt64} {
			for size := range int64(12) {
				r := Limit(chop(bytes.NewReader(make([]byte, size))), limit)
				got, err := io.ReadAll(r)
				require.Len(t, got, int(min(size, limit)))
				if size <= limit {
					require.NoError(t, err)
					continue
				}
				require.Equal(t, &TooLargeError{Limit: limit}, err)
				_, again := r.Read(make([]byte, 1))
				require.Equal(t, err, again)
			}
		}
	}
}

func TestEveryCodingIsUndoneUpToTheLimit(t *testing.T) {
	noise := make([]byte, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, format := range formats {
		for _, data := range [][]byte{[]byte("x"), noise, bytes.Repeat([]byte("text "), 20_000)} {
			packed, size := compress(t, format, data), int64(len(data))
			got, err := decompress(iotest.OneByteReader(bytes.NewReader(packed)), header(format), size)
			require.NoError(t, err, format)
			require.Equal(t, data, got, format)

			_, err = decompress(bytes.NewReader(packed), header(format), size-1)
			require.Equal(t, &TooLargeError{Limit: size - 1}, err, format)
		}
	}
}

func TestHeaderSpellings(t *testing.T) {
	data := []byte("hello")
	zipped := compress(t, "gzip", data)
	for encoding, body := range map[string][]byte{
		"": data, "identity": data, "GZip": zipped, " x-gzip\t": zipped, "identity, gzip,": zipped,
		"gzip, br": compress(t, "br", zipped),
	} {
		got, err := decompress(bytes.NewReader(body), encoding, 100)
		require.NoError(t, err, encoding)
		assert.Equal(t, data, got, encoding)
	}
	for encoding, want := range map[string]string{"compress": "not supported", "gzip, lz4": `"lz4"`, "gzip,gzip,gzip": "more than 2 layers"} {
		_, err := Decompress(nil, encoding, 100)
		require.ErrorAs(t, err, new(*EncodingError))
		assert.ErrorContains(t, err, want)
	}
}

func TestNoBytesAreAnEmptyBody(t *testing.T) {
	for _, format := range formats {
		got, err := decompress(strings.NewReader(""), header(format), 10)
		require.NoError(t, err, format)
		assert.Empty(t, got)
	}
}

func TestDataCutShortOrFollowedByMoreIsCorrupt(t *testing.T) {
	for _, format := range formats {
		packed := compress(t, format, []byte(strings.Repeat("some text ", 20)))
		for end := 1; end < len(packed); end++ {
			_, err := decompress(bytes.NewReader(packed[:end]), header(format), 1000)
			require.ErrorAs(t, err, new(*CorruptError), "%s cut at %d of %d", format, end, len(packed))
		}
		for _, more := range []string{"x", "a longer piece of rubbish"} {
			_, err := decompress(io.MultiReader(bytes.NewReader(packed), strings.NewReader(more)), header(format), 1000)
			require.ErrorAs(t, err, new(*CorruptError), "%s and %q", format, more)
		}
	}
}

func TestErrorsOfTheSourcePassUnchanged(t *testing.T) {
	for _, failure := range []error{errors.New("gone"), io.ErrUnexpectedEOF} {
		for _, format := range formats {
			packed := compress(t, format, []byte("some text"))
			for end := range len(packed) + 1 {
				_, err := decompress(io.MultiReader(bytes.NewReader(packed[:end]), iotest.ErrReader(failure)), header(format), 1000)
				require.Same(t, failure, err, "%s at %d", format, end)
			}
		}
	}
}

func TestEmptyMembersCannotGoOnForEver(t *testing.T) {
	members := bytes.Repeat(compress(t, "gzip", nil), 10_000)
	_, err := decompress(bytes.NewReader(members), "gzip", 1000)
	assert.Equal(t, &TooLargeError{Limit: 1000}, err)
	_, err = decompress(bytes.NewReader(compress(t, "gzip", members)), "gzip, gzip", 1000)
	assert.Equal(t, &TooLargeError{Limit: 1000}, err)
}

func TestZstdWindowIsBounded(t *testing.T) {
	frame := func(windowLog byte) io.Reader {
		return bytes.NewReader([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3, 1<<3 | 1, 0, 0, 'x'})
	}
	got, err := decompress(frame(23), "zstd", 10)
	require.NoError(t, err)
	assert.Equal(t, "x", string(got))
	_, err = decompress(frame(24), "zstd", 10)
	assert.ErrorContains(t, err, "window size")
}

func TestNoGoroutineIsStartedAndLateReadsFail(t *testing.T) {
	for _, format := range formats {
		packed := compress(t, format, make([]byte, 1<<20))
		before := runtime.NumGoroutine()
		body, err := Decompress(bytes.NewReader(packed), header(format), 1<<20)
		require.NoError(t, err)
		_, err = io.ReadFull(body, make([]byte, 10))
		require.NoError(t, err)
		assert.LessOrEqual(t, runtime.NumGoroutine(), before, format)

		require.NoError(t, body.Close())
		require.NoError(t, body.Close())
		_, err = body.Read(make([]byte, 1))
		assert.ErrorIs(t, err, errClosed)
	}
}

func FuzzDecompress(f *testing.F) {
	for _, format := range formats {
		f.Add(header(format), compress(f, format, []byte(strings.Repeat("seed ", 30))))
	}
	f.Fuzz(func(t *testing.T, encoding string, data []byte) {
		const limit = 4096
		got, err := decompress(bytes.NewReader(data), encoding, limit)
		require.LessOrEqual(t, len(got), limit)
		if err != nil {
			require.True(t, errors.As(err, new(*CorruptError)) || errors.As(err, new(*TooLargeError)) || errors.As(err, new(*EncodingError)), err)
			return
		}
		chopped, err := decompress(iotest.OneByteReader(bytes.NewReader(data)), encoding, limit)
		require.NoError(t, err)
		require.Equal(t, got, chopped)
	})
}
