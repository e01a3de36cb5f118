package web

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
)

// DefaultBodyLimit is the size in bytes past which a request body is refused
// with status 413, unless [Exchange.SetBodyLimit] says otherwise.
const DefaultBodyLimit = 1 << 20

var errBodyTaken = errors.New("web: the request body has already been read as a stream; " +
	"read it with BodyBytes so that later handlers see it too")

type bodyState struct {
	// reading is held for the length of a read, so that the end of the request
	// can wait for a reader that its handler left behind.
	reading sync.Mutex
	read    int64
	err     *Error
	limit   int64 // guarded by Exchange.mu
}

// SetBodyLimit sets the largest body that may be read, in bytes, both as sent
// and after decompression. Call it before the body is read.
func (x *Exchange) SetBodyLimit(bytes int64) {
	x.mu.Lock()
	x.body.limit = max(bytes, 0)
	if x.reply != nil {
		x.reply.limitChosen = true
	}
	x.mu.Unlock()
}

// BodyLimitSet reports whether [Exchange.SetBodyLimit] has been called, so that
// a style's default can give way to a limit that middleware chose.
func (x *Exchange) BodyLimitSet() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.reply != nil && x.reply.limitChosen
}

// BodyLimit returns the limit that is in force.
func (x *Exchange) BodyLimit() int64 {
	x.mu.Lock()
	limit := x.body.limit
	x.mu.Unlock()
	return limit
}

// ContentLength returns the declared size of the body as sent: 0 if there is
// none, -1 if it is unknown.
func (x *Exchange) ContentLength() int64 {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.source == nil {
		return 0
	}
	return x.source.ContentLength()
}

// Body returns the request body as a stream, decompressed and limited. Its
// errors are of type [*Error]. A stream can be read once; after
// [Exchange.BodyBytes], each call starts again from the first byte.
func (x *Exchange) Body() io.Reader { return x.openBody(true) }

// RawBody is like [Exchange.Body] but does not undo a Content-Encoding, unless
// [Exchange.BodyBytes] already has.
func (x *Exchange) RawBody() io.Reader { return x.openBody(false) }

func (x *Exchange) openBody(decode bool) io.Reader {
	x.mu.Lock()
	defer x.mu.Unlock()
	switch {
	case x.extras != nil && x.extras.cachedBody != nil:
		if int64(len(x.extras.cachedBody)) > x.body.limit {
			return failedBody{tooLarge(x.body.limit)}
		}
		return bytes.NewReader(x.extras.cachedBody)
	case x.source == nil || x.sealed && x.reply.Form == FormBytes:
		return failedBody{ErrEnded}
	case x.source.ContentLength() == 0:
		return http.NoBody
	case x.extras != nil && x.extras.bodyErr != nil:
		return failedBody{x.extras.bodyErr}
	case x.opened:
		return failedBody{errBodyTaken}
	}
	x.opened = true
	if decode {
		if lines := x.source.HeaderValues("Content-Encoding"); len(lines) > 0 {
			encoding := strings.Join(lines, ",")
			x.more().decoder = &decodedBody{raw: (*rawBody)(x), encoding: encoding, limit: x.body.limit}
			return x.extras.decoder
		}
	}
	return (*rawBody)(x)
}

// BodyBytes reads the whole body, decompressed and limited, and keeps it, so
// that later calls and [Exchange.Body] see it again. The caller may keep the
// bytes but must not change them.
func (x *Exchange) BodyBytes() ([]byte, error) {
	x.mu.Lock()
	if x.extras != nil && x.extras.cachedBody != nil {
		data, limit := x.extras.cachedBody, x.body.limit
		x.mu.Unlock()
		if int64(len(data)) > limit {
			return nil, tooLarge(limit)
		}
		return data, nil
	}
	x.mu.Unlock()

	// A declared length is only a claim, so it reserves a bounded amount.
	const maxReserved = 64 << 10
	data := make([]byte, 0, min(max(x.ContentLength(), 0), maxReserved)+1)
	for r := x.Body(); ; {
		if len(data) == cap(data) {
			data = append(data, make([]byte, max(len(data), 512))...)[:len(data)]
		}
		n, err := r.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		if err == io.EOF {
			break
		}
		if err != nil {
			x.mu.Lock()
			x.more().bodyErr = err
			x.mu.Unlock()
			return nil, err
		}
	}
	x.SetBodyBytes(data)
	return data[:len(data):len(data)], nil
}

// SetBodyBytes replaces the request body for all later readers.
func (x *Exchange) SetBodyBytes(data []byte) {
	if data == nil {
		data = []byte{}
	}
	x.mu.Lock()
	x.more().cachedBody = data[:len(data):len(data)]
	x.mu.Unlock()
}

type failedBody struct{ err error }

func (b failedBody) Read([]byte) (int, error) { return 0, b.err }

// rawBody is the only way to the engine's body reader.
type rawBody Exchange

func (b *rawBody) Read(p []byte) (int, error) {
	x, body := (*Exchange)(b), &b.body
	body.reading.Lock()
	defer body.reading.Unlock()

	x.mu.Lock()
	source, limit := x.source, body.limit
	if source == nil || x.sealed && x.reply.Form == FormBytes {
		x.mu.Unlock()
		return 0, ErrEnded
	}
	declared := source.ContentLength()
	x.mu.Unlock()

	switch {
	case body.err != nil:
		return 0, body.err
	case declared > limit || body.read > limit:
		return 0, b.fail(tooLarge(limit))
	case body.read == declared:
		return 0, io.EOF
	}
	if room := limit - body.read; int64(len(p)) > room {
		p = p[:room+1]
	}
	n, err := source.ReadBody(p)
	body.read += int64(n)
	switch {
	case body.read > limit:
		return n - 1, b.fail(tooLarge(limit))
	case body.read == declared:
		return n, io.EOF
	case err == nil, err == io.EOF && declared < 0: //nolint:errorlint // only a bare io.EOF is a clean end
		return n, err
	}
	return n, b.fail(readFailure(err))
}

func (b *rawBody) fail(err *Error) error {
	b.body.err = err
	return err
}

// releaseBody waits until no reader is inside the engine, and reports whether
// the connection is unfit for another request. The caller has already made
// further reads fail.
func (x *Exchange) releaseBody(source Source) (broken bool) {
	if !x.body.reading.TryLock() {
		source.InterruptBody()
		x.body.reading.Lock()
		broken = true
	}
	broken = broken || x.body.err != nil
	x.body.reading.Unlock()
	return broken
}

func tooLarge(limit int64) *Error {
	return &Error{Status: http.StatusRequestEntityTooLarge, Code: CodeBodyTooLarge,
		Message: fmt.Sprintf("the request body is larger than %d bytes", limit)}
}

func readFailure(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if outer, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLarge(outer.Limit)
	}
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return &Error{Status: http.StatusRequestTimeout, Code: CodeBodyTimeout, Message: "the request body stalled", Cause: err}
	}
	// A cause of io.EOF would let errors.Is take a cut body for a whole one.
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return &Error{Status: http.StatusBadRequest, Code: CodeBodyIncomplete,
		Message: "the request body is cut short or wrongly framed", Cause: err}
}
