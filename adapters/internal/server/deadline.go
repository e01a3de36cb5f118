package server

import (
	"sync/atomic"
	"time"
)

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

// SetReadDeadline cannot undo StopReading. For each request, net/http clears the
// deadline several times and moves it into the past once, to interrupt a read
// that has often not begun. Those calls need not reach the runtime.
func (c *Conn) SetReadDeadline(t time.Time) error {
	interrupt := t.Equal(longAgo())
	if c.interrupted.Load() != interrupt {
		c.interrupted.Store(interrupt)
	}
	// A hijacker's reads may overlap, and then the count tells nothing.
	if interrupt && c.reads.Load()%2 == 0 && phaseOf(c.state.Load()) != phaseHijacked {
		return nil
	}
	if !changes(&c.readDeadline, t) {
		return nil
	}
	err := c.Conn.SetReadDeadline(t)
	if c.readsStopped.Load() {
		return c.Conn.SetReadDeadline(longAgo())
	}
	return err
}

// SetWriteDeadline cannot undo the write timeout.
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
