package fast

import (
	"context"
	"crypto/tls"
	"net"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/lamina-http/lamina/adapters/internal/server"
)

// conn is the connection that fasthttp sees, and the web.Source of the request
// that is under way on it. Between requests, a worker's conn changes its link.
type conn struct {
	*link
	server *server.Server
	worker *worker // nil if the connection has a goroutine of its own

	request request
	body    bodyReader
	lent    *[]byte // the reply's body, until fasthttp has written it
	idle    bool    // fasthttp holds no byte of any request
	parsing bool    // it has begun a request but not called the handler
	muted   bool    // what it writes is dropped
	final   bool    // its next write may be all that is left to do for the request
}

// link is what belongs to one client's connection.
type link struct {
	wire
	tracked *server.Conn

	// early is the first byte of the next request, if the watcher came across it.
	early    [1]byte
	hasEarly bool

	secure *tls.Conn // nil without TLS
	// These are made when first asked for.
	ctx      context.Context
	cancel   context.CancelFunc
	remote   string
	tlsState *tls.ConnectionState
}

// wire carries HTTP in the clear: it is the tracked connection, or TLS over it.
type wire = net.Conn

func connOf(ctx *fasthttp.RequestCtx) *conn { return ctx.Conn().(*conn) }

func (c *conn) enter(state fasthttp.ConnState) {
	switch state {
	case fasthttp.StateActive:
		c.sendHeld()
		c.idle, c.parsing = false, true
		c.tracked.AwaitHead()
	case fasthttp.StateIdle:
		c.idle, c.muted, c.final = true, false, false
		c.returnBuffer()
		c.tracked.AwaitRequest()
	default:
	}
}

// Close closes the link, if there is one. It may be called more than once.
func (c *conn) Close() error {
	c.returnBuffer()
	if c.link != nil {
		c.sendHeld()
		c.close()
	}
	return nil
}

func (l *link) close() {
	if l.cancel != nil {
		l.cancel()
	}
	_ = l.Close() // nobody is left to tell
}

func (c *conn) Read(p []byte) (int, error) {
	switch {
	case c.body.onlyBuffered || len(p) == 0:
		return 0, nil
	case c.parsing && len(p) == c.server.Config.MaxHeaderBytes:
		// An unfinished head would still be in the buffer, so this is for the body.
		return c.lendByte(p), nil
	case c.body.owesByte:
		if _, err := c.readOwedByte(); err != nil {
			return 0, err
		}
		return c.Read(p)
	case c.link != nil && c.hasEarly:
		p[0], c.hasEarly = c.early[0], false
		return 1, nil
	case c.idle && c.worker != nil:
		return c.worker.awaitRequest(p)
	}
	return c.wire.Read(p)
}

func (c *conn) Write(p []byte) (int, error) {
	if c.muted {
		return len(p), nil
	}
	if c.final {
		if c.final = false; c.worker.hold(p) {
			return len(p), nil
		}
	}
	c.sendHeld()
	return c.wire.Write(p)
}

// sendHeld comes before anything else is done on a connection whose reply is held.
func (c *conn) sendHeld() {
	if c.worker != nil {
		c.worker.sendHeld()
	}
}

// watch calls left if the client goes away before stop is called. Nothing else
// may read meanwhile.
func (c *conn) watch(left func(error)) (stop func()) {
	c.tracked.AwaitNothing()
	done := make(chan struct{})
	go func() {
		defer close(done)
		if c.hasEarly {
			return
		}
		n, err := c.wire.Read(c.early[:])
		if c.hasEarly = n == 1; n == 0 && err != nil && !timedOut(err) {
			left(context.Canceled)
		}
	}()
	return func() {
		// These fail only on a closed connection, whose read has ended anyway.
		_ = c.SetReadDeadline(time.Unix(1, 0))
		<-done
		_ = c.SetReadDeadline(time.Time{})
	}
}

func timedOut(err error) bool {
	known, ok := err.(net.Error) //nolint:errorlint // a net.Conn's own error
	return ok && known.Timeout()
}
