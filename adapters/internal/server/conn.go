package server

import (
	"crypto/tls"
	"io"
	"net"
	"os"
	"sync/atomic"
)

// Conn is an accepted connection under the server's timeouts. It lies below TLS,
// unless the caller's listener has already added that.
type Conn struct {
	net.Conn
	server *Server

	state atomic.Uint64
	// Each of these counts is odd while such a call is under way.
	reads, writes atomic.Uint64

	readsStopped, writesStopped atomic.Bool
	readDeadline, writeDeadline atomic.Bool // whether one is set
	interrupted                 atomic.Bool // the read deadline is long past
	multiplexed                 atomic.Bool
	settled                     atomic.Bool // closing cannot lose a reply
	closed                      atomic.Bool
	holds                       atomic.Int32

	stateWatch, readWatch, writeWatch watch // the sweeper's own
}

func (s *Server) newConn(raw net.Conn) *Conn {
	c := &Conn{Conn: raw, server: s}
	c.Hold()
	return c
}

// Hold makes the drain wait for Release, even if the connection closes first.
func (c *Conn) Hold() {
	if c.holds.Add(1) == 1 {
		c.updateTracking()
	}
}

// Release undoes Hold.
func (c *Conn) Release() {
	if c.holds.Add(-1) == 0 {
		c.updateTracking()
	}
}

func (c *Conn) updateTracking() {
	s := c.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.holds.Load() > 0 {
		s.conns[c] = struct{}{}
	} else {
		delete(s.conns, c)
	}
}

// ListenerTLS returns the connection as the caller's listener made it, if that
// is a TLS one.
func (c *Conn) ListenerTLS() (*tls.Conn, bool) {
	secure, ok := c.Conn.(*tls.Conn)
	return secure, ok
}

func (c *Conn) Read(p []byte) (n int, err error) {
	if c.readsStopped.Load() {
		return 0, c.timeout("read")
	}
	c.reads.Add(1)
	if c.interrupted.Load() {
		err = os.ErrDeadlineExceeded
	} else {
		n, err = c.Conn.Read(p)
	}
	c.reads.Add(1)
	if n > 0 && !c.multiplexed.Load() && !c.AwaitHead() {
		return 0, c.timeout("read")
	}
	if err == io.EOF { //nolint:errorlint // only a bare io.EOF is a clean end
		c.Settle()
	}
	return n, err
}

// WritePiece is how much of a long write must get through within one timeout.
const WritePiece = 64 << 10

func (c *Conn) Write(p []byte) (written int, err error) {
	for {
		var n int
		c.writes.Add(1)
		n, err = c.Conn.Write(p[written:min(len(p), written+WritePiece)])
		c.writes.Add(1)
		written += n
		if err != nil {
			c.Settle()
		}
		if err != nil || written == len(p) {
			return written, err
		}
	}
}

func (c *Conn) timeout(op string) error {
	return &net.OpError{Op: op, Net: "tcp", Source: c.LocalAddr(), Addr: c.RemoteAddr(), Err: os.ErrDeadlineExceeded}
}
