package bodyio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// maxCodings bounds the memory of one body, since every coding has a window of its own.
const maxCodings = 2

var (
	errClosed   = errors.New("bodyio: read after Close")
	errTrailing = errors.New("more data follows its end")
)

// EncodingError reports a Content-Encoding that cannot be undone.
type EncodingError struct {
	Encoding string
	stacked  bool
}

func (e *EncodingError) Error() string {
	if e.stacked {
		return fmt.Sprintf("the content encoding %.64q has more than %d layers", e.Encoding, maxCodings)
	}
	return fmt.Sprintf("the content encoding %.64q is not supported; use gzip, deflate, br or zstd", e.Encoding)
}

// CorruptError reports data that is not in the encoding it claims, or is cut short.
type CorruptError struct {
	Encoding string
	Err      error
}

func (e *CorruptError) Error() string {
	if errors.Is(e.Err, io.ErrUnexpectedEOF) {
		return fmt.Sprintf("the body is not valid %s data: it is cut short", e.Encoding)
	}
	return fmt.Sprintf("the body is not valid %s data: %v", e.Encoding, e.Err)
}

func (e *CorruptError) Unwrap() error { return e.Err }

// Decompress returns a reader of at most max bytes that undoes the codings of a
// Content-Encoding header. It reads nothing until it is read, starts no
// goroutine, and passes the errors of r through unchanged. An empty r is an
// empty body under any coding. Close frees the decompressors and leaves r open.
func Decompress(r io.Reader, contentEncoding string, max int64) (io.ReadCloser, error) {
	body := new(decompressed)
	for name := range strings.SplitSeq(contentEncoding, ",") {
		name = strings.ToLower(strings.Trim(name, " \t"))
		if name == "" || name == "identity" {
			continue
		}
		open := codingNamed(name)
		if open == nil {
			return nil, &EncodingError{Encoding: name}
		}
		if body.count == maxCodings {
			return nil, &EncodingError{Encoding: contentEncoding, stacked: true}
		}
		body.layers[body.count] = layer{name: name, open: open}
		body.count++
	}
	// The last coding listed is the outermost.
	for i := body.count - 1; i >= 0; i-- {
		// Input is limited too, or endless empty blocks would be read for ever.
		body.layers[i].source.r = &limited{r: r, left: withOverhead(max), limit: max}
		r = &body.layers[i]
	}
	body.limited = limited{r: r, left: max, limit: max}
	return body, nil
}

// withOverhead returns a size that no sane compressor exceeds for n bytes.
func withOverhead(n int64) int64 {
	if n > math.MaxInt64/2 {
		return math.MaxInt64
	}
	return n + n/2 + 1024
}

type decompressed struct {
	limited
	layers [maxCodings]layer
	count  int
}

func (d *decompressed) Close() error {
	for i := range d.count {
		d.layers[i].end(errClosed)
	}
	return nil
}

// layer undoes one coding.
type layer struct {
	name    string
	open    coding
	source  source
	input   *bufio.Reader
	output  io.Reader
	release func()
	err     error
}

func (l *layer) Read(p []byte) (int, error) {
	if l.output == nil && l.err == nil {
		l.start()
	}
	if l.err != nil {
		return 0, l.err
	}
	n, err := l.output.Read(p)
	if err == io.EOF {
		if _, err = l.input.Peek(1); err == nil {
			err = errTrailing
		}
	}
	if err != nil {
		l.end(l.blame(err))
	}
	return n, l.err
}

func (l *layer) start() {
	l.input = bufio.NewReader(&l.source)
	_, err := l.input.Peek(1)
	if err == nil {
		if l.output, l.release, err = l.open(l.input); err == io.EOF { //nolint:errorlint // only a bare io.EOF is a clean end
			err = io.ErrUnexpectedEOF
		}
	}
	if err != nil {
		l.end(l.blame(err))
	}
}

// blame tells a failure of the source from a fault in the data.
func (l *layer) blame(err error) error {
	switch {
	case l.source.err != nil:
		return l.source.err
	case err == io.EOF: //nolint:errorlint // only a bare io.EOF is a clean end
		return err
	}
	return &CorruptError{Encoding: l.name, Err: err}
}

func (l *layer) end(err error) {
	if l.release != nil {
		l.release()
	}
	l.output, l.release, l.err = nil, nil, err
}

// source remembers its reader's failure, which a decompressor may wrap or replace.
type source struct {
	r   io.Reader
	err error
}

func (s *source) Read(p []byte) (int, error) {
	if s.err != nil {
		return 0, s.err
	}
	n, err := s.r.Read(p)
	if err != io.EOF {
		s.err = err
	}
	return n, err
}
