package server

import (
	"errors"
	"net"
	"time"
)

// Closing a socket with unread input resets it, and a reset can wipe out a reply
// that the client has not read yet. So a connection whose client may still be
// sending is half-closed first, and its input dropped for a bounded time.
const (
	lingerStall = time.Second
	lingerTotal = 10 * time.Second
)

// MaxDrain is the most unread body that is dropped to keep a connection open.
const MaxDrain = 256 << 10

// Settle says that the client will send no more, so Close need not linger.
func (c *Conn) Settle() { c.settled.Store(true) }

// CloseWrite half-closes the connection.
func (c *Conn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}

// Close lets the client read the last reply, then closes the connection.
func (c *Conn) Close() error {
	if c.closed.Swap(true) {
		return net.ErrClosed
	}
	switch phaseOf(c.state.Load()) {
	case phaseHead, phaseBody, phaseBusy:
		if !c.settled.Load() {
			c.linger()
		}
	default:
	}
	err := c.Conn.Close()
	c.server.freeSlot()
	c.Release()
	return err
}

func (c *Conn) linger() {
	c.AwaitNothing()
	if c.CloseWrite() != nil {
		return
	}
	scrap := make([]byte, 16<<10)
	for start := time.Now(); time.Since(start) < lingerTotal; {
		if c.Conn.SetReadDeadline(time.Now().Add(lingerStall)) != nil {
			return
		}
		if _, err := c.Conn.Read(scrap); err != nil {
			return
		}
	}
}

// abort closes the connection under whoever is using it.
func (c *Conn) abort() {
	c.Settle()
	raw := c.Conn
	if secure, ok := c.ListenerTLS(); ok {
		raw = secure.NetConn() // closing TLS itself would wait to say goodbye
	}
	_ = raw.Close() // the engine may have closed it already
}
