//go:build amd64 || arm64

package fast

import (
	"io"
	"net"
	"os"
	"syscall"
)

// Go's connection tries a read before each wait for input, and on a kept
// connection that read fails, since the client has only just got its reply. It
// cannot be left out there: each new call forgets a readiness event that came
// before it. A socket instead has one goroutine stay inside a single such call
// and pass on every event. With each read, the kernel says whether anything is
// left (TCP_INQ), the end of the stream included. Only if nothing is does the
// next read wait first.
//
// The calls never block, so they also skip the scheduler's bookkeeping.
type socket struct {
	tcpConn
	raw syscall.RawConn

	in      input
	receive func(fd uintptr) // in.receive, bound once
	// events has a value after input has arrived. It is nil while no goroutine
	// feeds it, and is closed, after waitErr is set, when that goroutine ends.
	events  chan struct{}
	waitErr error

	out  output
	send func(fd uintptr) bool // out.send, bound once
}

// tcpConn hides the methods of net.TCPConn that would bypass Read and Write.
type tcpConn interface {
	net.Conn
	CloseWrite() error
}

// quicken returns c itself if it is not plain TCP or the kernel lacks TCP_INQ.
func quicken(c net.Conn) net.Conn {
	tcp, ok := c.(*net.TCPConn)
	if !ok {
		return c
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return c
	}
	var refused error
	err = raw.Control(func(fd uintptr) { refused = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, tcpInq, 1) })
	if err != nil || refused != nil {
		return c
	}
	s := &socket{tcpConn: tcp, raw: raw}
	s.receive, s.send = s.in.receive, s.out.send
	return s
}

// Read differs from net.Conn's in that a deadline ends only a wait, and that
// calls must not overlap.
func (s *socket) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	for {
		if s.in.drained {
			if err := s.awaitInput(); err != nil {
				return 0, err
			}
		}
		s.in.buffer = p
		err := s.raw.Control(s.receive)
		s.in.buffer = nil
		switch {
		case err != nil:
			return 0, err
		case s.in.errno == syscall.EAGAIN || s.in.errno == syscall.EINTR:
		case s.in.errno != 0:
			return 0, s.failure("read", s.in.errno)
		case s.in.n == 0:
			return 0, io.EOF
		default:
			return s.in.n, nil
		}
	}
}

func (s *socket) awaitInput() error {
	if s.events != nil {
		if _, open := <-s.events; open {
			return nil
		}
		// The deadline that ended the goroutine may have been lifted since.
	}
	s.events = make(chan struct{}, 1)
	go s.relayEvents(s.events)
	if _, open := <-s.events; open {
		return nil
	}
	s.events = nil
	return s.waitErr
}

// relayEvents runs until the connection is closed or its read deadline passes.
// Its first event is made up, to cover what arrived before it started.
func (s *socket) relayEvents(events chan<- struct{}) {
	s.waitErr = s.raw.Read(func(uintptr) (done bool) {
		select {
		case events <- struct{}{}:
		default:
		}
		return false
	})
	close(events)
}

// Write differs from net.Conn's in that calls must not overlap.
func (s *socket) Write(p []byte) (int, error) {
	s.out = output{rest: p}
	err := s.raw.Write(s.send)
	n := len(p) - len(s.out.rest)
	s.out.rest = nil
	if err == nil && s.out.errno != 0 {
		err = s.failure("write", s.out.errno)
	}
	return n, err
}

func (s *socket) failure(op string, errno syscall.Errno) error {
	return &net.OpError{Op: op, Net: "tcp", Source: s.LocalAddr(), Addr: s.RemoteAddr(), Err: os.NewSyscallError(op, errno)}
}
