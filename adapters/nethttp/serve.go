// Package nethttp runs a [web.Handler] on net/http.
//
// [Serve] is a whole server, with timeouts, TLS, HTTP/2 and a shutdown that
// loses no request. [Handler] makes an http.Handler, for standard middleware or
// a server of your own.
package nethttp

import (
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"

	"github.com/lamina-http/lamina/adapters/internal/server"
	"github.com/lamina-http/lamina/web"
)

// Serve starts h if it is a [web.Lifecycle] and serves it on addr, such as
// ":3000", "[::1]:0" or "unix:/run/app.sock". When ctx ends it lets the requests
// in flight finish, stops h, and returns the error of the stop hooks, if any.
func Serve(ctx context.Context, addr string, h web.Handler, opts ...web.ServeOption) error {
	s := server.New(ctx, h, opts)
	return s.Serve(addr, newEngine(s))
}

// ServeListener is like [Serve] on a listener of your own, which it closes.
func ServeListener(ctx context.Context, ln net.Listener, h web.Handler, opts ...web.ServeOption) error {
	s := server.New(ctx, h, opts)
	return s.ServeListener(ln, newEngine(s))
}

type engine struct {
	server *server.Server
	tls    *tls.Config
	http   *http.Server
	// decrypted serves the connections of a caller's TLS listener. net/http cannot
	// see their ALPN through server.Conn, so it knows HTTP/2 by its preface.
	decrypted *http.Server
}

func newEngine(s *server.Server) *engine {
	e := &engine{server: s}
	if s.Config.TLS != nil {
		e.tls = s.Config.TLS.Clone()
		if len(e.tls.NextProtos) == 0 {
			e.tls.NextProtos = []string{"h2"}
		}
		if !slices.Contains(e.tls.NextProtos, "http/1.1") {
			e.tls.NextProtos = append(slices.Clone(e.tls.NextProtos), "http/1.1")
		}
	}
	e.http, e.decrypted = e.newHTTPServer(s.Config.H2C), e.newHTTPServer(true)
	return e
}

func (e *engine) newHTTPServer(h2c bool) *http.Server {
	config := &e.server.Config
	srv := &http.Server{
		Handler:                      &handler{app: e.server.Handler, logger: config.Logger, server: e.server},
		MaxHeaderBytes:               config.MaxHeaderBytes,
		DisableGeneralOptionsHandler: true,
		// What net/http logs is the clients' doing, such as a failed handshake.
		ErrorLog:    slog.NewLogLogger(e.server.Logger().Handler(), slog.LevelDebug),
		Protocols:   new(http.Protocols),
		ConnState:   trackState,
		BaseContext: func(net.Listener) context.Context { return e.server.Context() },
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, trackedConn(c))
		},
	}
	srv.Protocols.SetHTTP1(true)
	srv.Protocols.SetHTTP2(e.tls != nil)
	srv.Protocols.SetUnencryptedHTTP2(h2c)
	const headerSlack = 4096 // what net/http adds to the limit on HTTP/1
	if h2c || e.tls != nil {
		srv.IdleTimeout = config.IdleTimeout // so that HTTP/2 says GOAWAY first
	} else {
		srv.MaxHeaderBytes = max(1, config.MaxHeaderBytes-headerSlack)
	}
	return srv
}

func (e *engine) Prepare(c net.Conn) net.Conn { return c }

func (e *engine) ServeConn(c *server.Conn) {
	srv, conn := e.http, net.Conn(c)
	if _, ok := c.ListenerTLS(); ok {
		srv = e.decrypted
	} else if e.tls != nil {
		conn = tls.Server(c, e.tls)
	}
	ln := &singleListener{conn: conn}
	if err := srv.Serve(ln); !ln.accepted {
		e.server.Logger().Error("cannot serve a connection", "error", err)
		_ = c.Close()
	}
}

// singleListener stands in for the ServeConn that net/http lacks.
type singleListener struct {
	conn     net.Conn
	accepted bool
}

func (l *singleListener) Accept() (net.Conn, error) {
	if l.accepted {
		return nil, io.EOF
	}
	l.accepted = true
	return l.conn, nil
}

func (l *singleListener) Close() error   { return nil }
func (l *singleListener) Addr() net.Addr { return l.conn.LocalAddr() }

type connKey struct{}

func trackedConn(c net.Conn) *server.Conn {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	return c.(*server.Conn)
}

func trackState(c net.Conn, state http.ConnState) {
	switch state {
	case http.StateActive:
		trackedConn(c).AwaitNothing()
	case http.StateIdle:
		trackedConn(c).AwaitRequest()
	case http.StateHijacked:
		trackedConn(c).Hijacked()
	default:
	}
}
