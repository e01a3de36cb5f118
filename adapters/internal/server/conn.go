package server

import (
	"crypto/tls"
	"io"
	"net"
	"os"
	"sync/atomic"
	"time"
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
	if phaseOf(c.state.Load()) == phaseBody {
		c.reads.Add(1)
		n, err = c.Conn.Read(p)
		c.reads.Add(1)
	} else {
		n, err = c.Conn.Read(p)
	}
	if n > 0 && !c.multiplexed.Load() && !c.AwaitHead() {
		return 0, c.timeout("read")
	}
	if err == io.EOF {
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

func longAgo() time.Time { return time.Unix(1, 0) }

// StopReading makes a blocked read, and every later one, time out.
func (c *Conn) StopReading() {
	if !c.readsStopped.Swap(true) {
		_ = c.Conn.SetReadDeadline(longAgo()) // fails only once closed
	}
}

// ReadsStopped reports whether a read has timed out or StopReading was called.
func (c *Conn) ReadsStopped() bool { return c.readsStopped.Load() }

func (c *Conn) stopWriting() {
	if !c.writesStopped.Swap(true) {
		_ = c.Conn.SetWriteDeadline(longAgo()) // fails only once closed
	}
}

// SetDeadline sets both deadlines.
func (c *Conn) SetDeadline(t time.Time) error {
	if err := c.SetReadDeadline(t); err != nil {
		return err
	}
	return c.SetWriteDeadline(t)
}

// SetReadDeadline cannot undo StopReading. It skips clearing a deadline that is
// not set, which net/http asks for several times a request.
func (c *Conn) SetReadDeadline(t time.Time) error {
	if !changes(&c.readDeadline, t) {
		return nil
	}
	err := c.Conn.SetReadDeadline(t)
	if c.readsStopped.Load() {
		return c.Conn.SetReadDeadline(longAgo())
	}
	return err
}

// SetWriteDeadline is like SetReadDeadline.
func (c *Conn) SetWriteDeadline(t time.Time) error {
	if !changes(&c.writeDeadline, t) {
		return nil
	}
	err := c.Conn.SetWriteDeadline(t)
	if c.writesStopped.Load() {
		return c.Conn.SetWriteDeadline(longAgo())
	}
	return err
}

func changes(isSet *atomic.Bool, deadline time.Time) bool {
	if deadline.IsZero() && !isSet.Load() {
		return false
	}
	isSet.Store(!deadline.IsZero())
	return true
}
