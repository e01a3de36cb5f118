package fast

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/lamina-http/lamina/adapters/internal/server"
)

// fasthttp sends "100 Continue" and waits for a byte of the body before it calls
// the handler. A handler must be able to refuse a body that has not come, so the
// connection drops that line, to send it at the first read, and lends fasthttp a
// placeholder, which the first read swaps for the real byte.

// placeholder is invalid in a head, so a mistake would fail rather than mislead.
const placeholder = 0

var errPlaceholder = errors.New("fast: this version of fasthttp reads ahead in an unexpected way")

type bodyReader struct {
	stream io.Reader
	// unread is the size of the body that is still to come, or -1 if unknown.
	unread       atomic.Int64
	owesByte     bool
	onlyBuffered bool // a read must not wait for the network
	scratch      [1]byte

	continueMu   sync.Mutex // keeps "100 Continue" ahead of the reply
	owesContinue atomic.Bool
}

func (c *conn) putOffContinue() int {
	c.muted = true
	c.body.owesContinue.Store(true)
	return http.StatusContinue
}

func (c *conn) sendContinue() (err error) {
	c.body.continueMu.Lock()
	defer c.body.continueMu.Unlock()
	if c.body.owesContinue.Load() {
		_, err = io.WriteString(c.wire, "HTTP/1.1 100 Continue\r\n\r\n")
		c.body.owesContinue.Store(false)
	}
	return err
}

// forgoContinue reports whether the client was never asked for its body.
func (c *conn) forgoContinue() bool {
	if !c.body.owesContinue.Load() {
		return false
	}
	c.body.continueMu.Lock()
	defer c.body.continueMu.Unlock()
	return c.body.owesContinue.Swap(false)
}

func (c *conn) lendByte(p []byte) int {
	c.parsing, c.body.owesByte = false, true
	p[0] = placeholder
	return 1
}

func (c *conn) readOwedByte() (byte, error) {
	if _, err := io.ReadFull(c.wire, c.body.scratch[:]); err != nil {
		return 0, err
	}
	c.body.owesByte = false
	return c.body.scratch[0], nil
}

func (c *conn) ReadBody(p []byte) (n int, err error) {
	b := &c.body
	left := b.unread.Load()
	switch {
	case left == 0:
		return 0, io.EOF
	case len(p) == 0:
		return 0, nil
	}
	if b.owesContinue.Load() {
		if err := c.sendContinue(); err != nil {
			return 0, err
		}
	}
	if left > 0 && left == c.request.length {
		n, err = c.readBodyStart(p)
	} else {
		n, err = b.stream.Read(p)
	}
	if left > 0 {
		b.unread.Store(left - int64(n))
	} else if err == io.EOF { //nolint:errorlint // only a bare io.EOF is a clean end
		b.unread.Store(0)
	}
	return n, err
}

// readBodyStart joins the byte that fasthttp read ahead to what came with it.
func (c *conn) readBodyStart(p []byte) (int, error) {
	b := &c.body
	if b.owesByte {
		first, err := c.readOwedByte()
		if err != nil {
			return 0, err
		}
		if n, _ := b.stream.Read(p[:1]); n != 1 || p[0] != placeholder {
			return 0, errPlaceholder
		}
		p[0] = first
		return 1, nil
	}
	n, err := b.stream.Read(p[:1])
	if err != nil || len(p) == 1 {
		return n, err
	}
	b.onlyBuffered = true
	more, err := b.stream.Read(p[n:])
	b.onlyBuffered = false
	return n + more, err
}

func (c *conn) InterruptBody() { c.tracked.StopReading() }

// mustClose decides, as the reply's head is written, whether it is the last.
func (c *conn) mustClose(asked bool) bool {
	unasked := c.forgoContinue()
	left := c.body.unread.Load()
	if c.request.close {
		if left == 0 {
			c.tracked.Settle()
		}
		return true
	}
	return asked || left < 0 || left > server.MaxDrain || left > 0 && unasked || c.server.Draining()
}
