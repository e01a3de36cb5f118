// Package fast runs a [web.Handler] on fasthttp.
//
// It is the quicker of the two engines. It speaks HTTP/1, with or without TLS;
// for HTTP/2 and WebSockets use package nethttp. None of fasthttp's reused
// memory reaches a handler.
//
// On Linux, a plain TCP connection has no goroutine and no buffer between its
// requests, and each request takes one system call less. [WithPortableConn] turns
// that off.
package fast

import (
	"context"
	"crypto/tls"
	"errors"
	"math"
	"net"
	"net/http"
	"slices"

	"github.com/valyala/fasthttp"

	"github.com/lamina-http/lamina/adapters/internal/server"
	"github.com/lamina-http/lamina/web"
)

var errH2C = errors.New("cannot serve: fasthttp has no HTTP/2; drop WithH2C or use nethttp.Serve")

// Serve starts h if it is a [web.Lifecycle] and serves it on addr, such as
// ":3000", "[::1]:0" or "unix:/run/app.sock". When ctx ends it lets the requests
// in flight finish, stops h, and returns the error of the stop hooks, if any.
func Serve(ctx context.Context, addr string, h web.Handler, opts ...web.ServeOption) error {
	s := server.New(ctx, h, opts)
	if s.Config.H2C {
		return errH2C
	}
	e := newEngine(s)
	defer e.pollers.close()
	return s.Serve(addr, e)
}

// ServeListener is like [Serve] on a listener of your own, which it closes.
func ServeListener(ctx context.Context, ln net.Listener, h web.Handler, opts ...web.ServeOption) error {
	s := server.New(ctx, h, opts)
	if s.Config.H2C && ln != nil {
		return errors.Join(errH2C, ln.Close())
	}
	e := newEngine(s)
	defer e.pollers.close()
	return s.ServeListener(ln, e)
}

// WithPortableConn gives each connection a goroutine of its own on Linux too, as
// on every other system. Replies are the same either way.
func WithPortableConn() web.ServeOption {
	return func(c *web.ServeConfig) { c.PortableConn = true }
}

type engine struct {
	server  *server.Server
	tls     *tls.Config
	http    *fasthttp.Server
	pollers pollers
}

func newEngine(s *server.Server) *engine {
	e := &engine{server: s, http: &fasthttp.Server{
		Handler:       func(ctx *fasthttp.RequestCtx) { connOf(ctx).handle(ctx) },
		ErrorHandler:  refuse,
		ExpectHandler: func(ctx *fasthttp.RequestCtx) int { return connOf(ctx).putOffContinue() },
		ConnState:     func(c net.Conn, state fasthttp.ConnState) { c.(*conn).enter(state) },
		Concurrency:   math.MaxInt32, // the server has its own cap

		ReadBufferSize: s.Config.MaxHeaderBytes,
		// A write buffer is borrowed for one reply and flushed after it. So it can
		// be large, and never holds an earlier reply when a stream passes it by.
		ReduceMemoryUsage: true,
		WriteBufferSize:   server.WritePiece,

		// For a stream this limits nothing but the bytes read ahead of the handler.
		MaxRequestBodySize:           1,
		StreamRequestBody:            true,
		DisablePreParseMultipartForm: true,

		NoDefaultServerHeader: true,
		NoDefaultContentType:  true,
		SecureErrorLogMessage: true,
		LazyRequestTime:       true,
	}}
	if s.Config.TLS != nil {
		e.tls = s.Config.TLS.Clone()
		protocols := slices.DeleteFunc(slices.Clone(e.tls.NextProtos), func(p string) bool { return p == "h2" || p == "http/1.1" })
		e.tls.NextProtos = append(protocols, "http/1.1")
	} else if !s.Config.PortableConn {
		e.pollers = openPollers(e)
	}
	return e
}

func (e *engine) Prepare(c net.Conn) net.Conn { return e.pollers.prepare(c) }

func (e *engine) ServeConn(tracked *server.Conn) {
	if e.pollers.adopt(tracked) {
		return
	}
	// One allocation keeps the two side by side in the cache.
	own := &struct {
		conn conn
		link link
	}{link: link{wire: tracked, tracked: tracked}}
	l := &own.link
	if secure, ok := tracked.ListenerTLS(); ok {
		l.secure = secure
	} else if e.tls != nil {
		l.secure = tls.Server(tracked, e.tls)
		l.wire = l.secure
	}
	own.conn.link, own.conn.server = l, e.server
	e.serve(&own.conn)
}

func (e *engine) serve(c *conn) {
	defer c.Close()         // fasthttp does it too, unless a handler ends the goroutine
	_ = e.http.ServeConn(c) // its errors are the client's doing
}

// refuse answers a request that fasthttp could not parse.
func refuse(ctx *fasthttp.RequestCtx, err error) {
	c := connOf(ctx)
	c.muted = false
	status := http.StatusBadRequest
	if _, ok := errors.AsType[*fasthttp.ErrSmallBuffer](err); ok {
		status = http.StatusRequestHeaderFieldsTooLarge
	} else if c.tracked.ReadsStopped() {
		status = http.StatusRequestTimeout
	} else if errors.Is(err, fasthttp.ErrUnsupportedTransferEncoding) {
		status = http.StatusNotImplemented
	}
	ctx.SetStatusCode(status)
	ctx.SetContentType(web.TypeText)
	ctx.SetBodyString(http.StatusText(status))
}
