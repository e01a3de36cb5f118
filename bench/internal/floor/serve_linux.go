package floor

import (
	"context"
	"errors"
	"net"
	"time"

	"golang.org/x/sys/unix"

	"github.com/lamina-http/lamina/bench/internal/epoll"
)

// Serve answers on listener until ctx ends, and closes it. One epoll loop makes
// one read and one write a request.
func Serve(ctx context.Context, listener *net.TCPListener) error {
	defer listener.Close()
	raw, err := listener.SyscallConn()
	if err != nil {
		return err
	}
	poller, err := epoll.New()
	if err != nil {
		return err
	}
	defer poller.Close()
	poller.Exclusive = true // Nothing else runs in the floor's process.
	s := &server{poller: poller, replies: newCanned(), buffer: make([]byte, maxRequestBytes), conns: map[int]*conn{}}
	controlErr := raw.Control(func(fd uintptr) { err = s.loop(ctx, int(fd)) })
	for fd := range s.conns {
		s.drop(fd)
	}
	return errors.Join(controlErr, err)
}

type server struct {
	poller  *epoll.Poller
	replies *canned
	buffer  []byte
	conns   map[int]*conn
}

type conn struct {
	session
	unsent []byte
}

func (s *server) loop(ctx context.Context, listener int) error {
	if err := s.poller.Add(listener, listener); err != nil {
		return err
	}
	for ctx.Err() == nil {
		events, err := s.poller.Wait(100 * time.Millisecond)
		if err != nil {
			return err
		}
		for _, event := range events {
			if fd := int(event.Fd); fd == listener {
				s.accept(listener)
			} else if !s.serve(fd, s.conns[fd]) {
				s.drop(fd)
			}
		}
	}
	return nil
}

func (s *server) accept(listener int) {
	for {
		fd, _, err := unix.Accept4(listener, unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC)
		if err != nil {
			return
		}
		s.conns[fd] = new(conn)
		if unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1) != nil || s.poller.Add(fd, fd) != nil {
			s.drop(fd)
		}
	}
}

// serve reports whether the connection lives on. It reads only when all is sent.
func (s *server) serve(fd int, c *conn) bool {
	wasBlocked := len(c.unsent) > 0
	if !wasBlocked {
		n, errno := epoll.Receive(fd, s.buffer)
		if n == 0 {
			return errno == unix.EAGAIN
		}
		var ok bool
		if c.unsent, ok = c.take(s.replies, s.buffer[:n]); !ok || len(c.unsent) == 0 {
			return ok
		}
	}
	n, errno := epoll.Send(fd, c.unsent)
	if errno != 0 && errno != unix.EAGAIN {
		return false
	}
	c.unsent = c.unsent[n:]
	switch blocked := len(c.unsent) > 0; {
	case blocked == wasBlocked:
		return true
	case blocked:
		return s.poller.Watch(fd, fd, unix.EPOLLOUT) == nil
	}
	return s.poller.Watch(fd, fd, unix.EPOLLIN) == nil
}

func (s *server) drop(fd int) {
	s.poller.Remove(fd)
	unix.Close(fd)
	delete(s.conns, fd)
}
