package bodyio

import (
	"bufio"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is the most that RFC 9659 lets an HTTP sender ask for. The
// other formats fix their own: 32 KiB for gzip and deflate, 16 MiB for br.
const maxZstdWindow = 8 << 20

// A coding starts a decompressor on in. release, which may be nil, ends its use.
type coding func(in *bufio.Reader) (out io.Reader, release func(), err error)

func codingNamed(name string) coding {
	switch name {
	case "gzip", "x-gzip":
		return openGzip
	case "deflate":
		return openDeflate
	case "br":
		return openBrotli
	case "zstd":
		return openZstd
	}
	return nil
}

// Only the decompressors with small windows are pooled: an idle server should not hold megabytes.
var gzipReaders sync.Pool

func openGzip(in *bufio.Reader) (io.Reader, func(), error) {
	r, ok := gzipReaders.Get().(*gzip.Reader)
	if !ok {
		r = new(gzip.Reader)
	}
	return r, func() { gzipReaders.Put(r) }, r.Reset(in)
}

// openDeflate accepts the zlib format that the name stands for, and the bare
// stream that some clients send in its place.
func openDeflate(in *bufio.Reader) (io.Reader, func(), error) {
	head, err := in.Peek(2)
	if err != nil {
		return nil, nil, err
	}
	if isZlibHeader(head[0], head[1]) {
		r, err := zlib.NewReader(in)
		return r, nil, err
	}
	return flate.NewReader(in), nil, nil
}

func isZlibHeader(method, flags byte) bool {
	return method&0x0f == 8 && method>>4 <= 7 && (uint(method)<<8|uint(flags))%31 == 0
}

func openBrotli(in *bufio.Reader) (io.Reader, func(), error) {
	return brotli.NewReader(in), nil, nil
}

func openZstd(in *bufio.Reader) (io.Reader, func(), error) {
	// With a concurrency of 1 the decoder starts no goroutine.
	r, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(maxZstdWindow))
	if err != nil {
		return nil, nil, err
	}
	return r, r.Close, nil
}
