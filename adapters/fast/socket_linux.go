//go:build amd64 || arm64

package fast

import (
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

// socket is a TCP connection that can be parked with a poller between requests.
// It reads and writes with raw calls, which never block and so skip the
// scheduler's bookkeeping. Every wait within a request is left to Go's own
// connection, with its deadlines. Reads must not overlap, nor may writes.
type socket struct {
	owner atomic.Uint32
	// unusual is set once the poller has seen the stream end, fail or carry urgent
	// data. From then on, a short read does not show that nothing else is waiting.
	unusual atomic.Bool
	drained bool // the poller will hear of whatever there is to read
	probing bool // Read returns errNothing rather than wait

	ahead *parcel // input that the poller has read
	held  *parcel // a reply that waits for others

	raw           syscall.RawConn
	in, out       transfer
	receive, send func(fd uintptr) // methods of in and out, bound once
	link          link

	tcpConn
	fd     int
	poller *poller
}

// tcpConn hides the methods of net.TCPConn that would bypass Read and Write.
type tcpConn interface {
	net.Conn
	CloseWrite() error
}

// The values of socket.owner.
const (
	taken    = iota // a worker has it, or it is queued for one
	notified        // the same, and something has happened since
	parked
)

var errNothing = errors.New("fast: nothing to read")

// park gives the socket up, unless there may be something to read.
func (s *socket) park() bool {
	if s.drained && s.ahead == nil && s.owner.CompareAndSwap(taken, parked) {
		return true
	}
	s.owner.Store(taken)
	return false
}

// notify reports whether the socket was parked. The caller must then queue it.
func (s *socket) notify() bool {
	for {
		switch s.owner.Load() {
		case parked:
			if s.owner.CompareAndSwap(parked, taken) {
				return true
			}
		case taken:
			if s.owner.CompareAndSwap(taken, notified) {
				return false
			}
		default:
			return false
		}
	}
}

func (s *socket) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	switch {
	case s.ahead != nil:
		return s.takeAhead(p), nil
	case s.probing:
		return s.probe(p)
	}
	n, err := s.tcpConn.Read(p)
	s.drained = err == nil && n < len(p) && !s.unusual.Load()
	return n, err
}

// probe reads without waiting.
func (s *socket) probe(p []byte) (int, error) {
	s.in.buffer = p
	err := s.raw.Control(s.receive)
	s.in.buffer = nil
	switch n, errno := s.in.n, s.in.errno; {
	case err != nil:
		return 0, err
	case errno == syscall.EAGAIN:
		s.drained = true
		return 0, errNothing
	case errno != 0:
		return 0, s.failure("read", errno)
	case n == 0:
		return 0, io.EOF
	default:
		s.drained = n < len(p) && !s.unusual.Load()
		return n, nil
	}
}

func (s *socket) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	n, err := s.offer(p)
	if err != nil || n == len(p) {
		return n, err
	}
	rest, err := s.tcpConn.Write(p[n:])
	return n + rest, err
}

// offer writes what it can without waiting.
func (s *socket) offer(p []byte) (int, error) {
	s.out.buffer = p
	err := s.raw.Control(s.send)
	s.out.buffer = nil
	if err != nil {
		return 0, err
	}
	if errno := s.out.errno; errno != 0 && errno != syscall.EAGAIN {
		return 0, s.failure("write", errno)
	}
	return s.out.n, nil
}

func (s *socket) failure(op string, errno syscall.Errno) error {
	return &net.OpError{Op: op, Net: "tcp", Source: s.LocalAddr(), Addr: s.RemoteAddr(), Err: os.NewSyscallError(op, errno)}
}

// SetReadDeadline wakes a parked socket, which is how the idle timeout ends one.
func (s *socket) SetReadDeadline(t time.Time) error {
	err := s.tcpConn.SetReadDeadline(t)
	s.poller.wake(s)
	return err
}

// Close wakes a parked socket, so that a worker releases what belongs to it.
func (s *socket) Close() error {
	s.poller.forget(s)
	err := s.tcpConn.Close()
	s.poller.wake(s)
	return err
}
