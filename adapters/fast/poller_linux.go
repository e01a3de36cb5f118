//go:build amd64 || arm64

package fast

import (
	"net"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/lamina-http/lamina/adapters/internal/server"
)

// With a goroutine for each connection, every request pays for a read that fails
// before the wait, and for bringing that connection's stack, buffer and parser
// back into the cache. Here a connection has none of these between requests. It
// is parked in an edge-triggered epoll instance, and queued when input arrives.
// A worker, which is one long run of fasthttp's loop, takes connections from the
// queue one after another.
//
// A handler may block, so a worker that leaves others in the queue first makes
// sure that a second one is on its way. That one only gets work if the first does
// block or a processor is free.

// pollers has one poller for each processor, so that no lock is shared by all
// requests. It is empty if they cannot be had.
type pollers []*poller

type poller struct {
	engine *engine
	epoll  *os.File
	raw    syscall.RawConn

	mu       sync.Mutex
	sockets  map[int32]*socket
	queue    []*socket // from head on
	head     int
	outbox   []*socket // their replies are held
	coming   bool      // a worker has been woken and has not looked at the queue yet
	asleep   []*worker // the most recent last
	unused   int       // how many of those have slept since the last retirement
	retiring bool      // a retirement is scheduled
	closed   bool
}

func openPollers(e *engine) pollers {
	all := make(pollers, 0, runtime.GOMAXPROCS(0))
	for range cap(all) {
		p, err := openPoller(e)
		if err != nil {
			all.close()
			return nil
		}
		all = append(all, p)
	}
	return all
}

func openPoller(e *engine) (*poller, error) {
	fd, err := syscall.EpollCreate1(syscall.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	_ = syscall.SetNonblock(fd, true) // a failure shows in SetDeadline
	p := &poller{engine: e, epoll: os.NewFile(uintptr(fd), "epoll"), sockets: map[int32]*socket{}}
	// Only a file that Go's own poller can wait for takes a deadline.
	if err = p.epoll.SetDeadline(time.Time{}); err == nil {
		p.raw, err = p.epoll.SyscallConn()
	}
	if err != nil {
		_ = p.epoll.Close()
		return nil, err
	}
	go p.poll()
	return p, nil
}

func (all pollers) close() {
	for _, p := range all {
		_ = p.epoll.Close() // holds nothing that could be lost
		p.mu.Lock()
		p.closed = true
		p.dismiss(len(p.asleep))
		p.mu.Unlock()
	}
}

// prepare returns c itself if it is not plain TCP.
func (all pollers) prepare(c net.Conn) net.Conn {
	tcp, ok := c.(*net.TCPConn)
	if !ok || len(all) == 0 {
		return c
	}
	s := &socket{tcpConn: tcp, drained: true}
	var err error
	if s.raw, err = tcp.SyscallConn(); err != nil || s.raw.Control(func(fd uintptr) { s.fd = int(fd) }) != nil {
		return c
	}
	s.receive, s.send, s.poller = s.in.receive, s.out.send, all[s.fd%len(all)]
	return s
}

const (
	edgeTriggered = 1 << 31
	unusualEvents = syscall.EPOLLRDHUP | syscall.EPOLLHUP | syscall.EPOLLERR | syscall.EPOLLPRI
)

// adopt reports whether a poller has taken the connection.
func (pollers) adopt(tracked *server.Conn) bool {
	s, ok := tracked.Conn.(*socket)
	if !ok {
		return false
	}
	s.link = link{wire: tracked, tracked: tracked}
	p := s.poller
	added := false
	// A failure to reach either descriptor leaves added false.
	_ = s.raw.Control(func(fd uintptr) {
		p.mu.Lock()
		p.sockets[int32(fd)] = s
		p.mu.Unlock()
		_ = p.raw.Control(func(epoll uintptr) {
			event := syscall.EpollEvent{Events: syscall.EPOLLIN | unusualEvents | edgeTriggered, Fd: int32(fd)}
			added = syscall.EpollCtl(int(epoll), syscall.EPOLL_CTL_ADD, int(fd), &event) == nil
		})
	})
	if added {
		p.release(s)
	}
	return added
}

// forget comes before the close, which takes the socket out of epoll and frees
// its number.
func (p *poller) forget(s *socket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sockets[int32(s.fd)] == s {
		delete(p.sockets, int32(s.fd))
	}
}

// poll runs until the epoll instance is closed. It stays inside one call of Read,
// because each new call forgets an event that came before it.
func (p *poller) poll() {
	room := make([]syscall.EpollEvent, batchSockets)
	ready := make([]*socket, 0, len(room))
	_ = p.raw.Read(func(epoll uintptr) (done bool) {
		for {
			events := collectEvents(epoll, room)
			ready = p.claim(ready[:0], events)
			readAhead(ready)
			p.enqueue(ready...)
			clear(ready)
			if len(events) < len(room) {
				return false
			}
			// Let a worker serve these while they are in the cache. The rest keep
			// their order in the kernel, and take no parcels meanwhile.
			runtime.Gosched()
		}
	})
}

// claim appends those of the events' sockets that were parked.
func (p *poller) claim(ready []*socket, events []syscall.EpollEvent) []*socket {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, event := range events {
		s := p.sockets[event.Fd]
		if s == nil {
			continue
		}
		if event.Events&unusualEvents != 0 {
			s.unusual.Store(true)
		}
		if s.notify() {
			ready = append(ready, s)
		}
	}
	return ready
}

func (p *poller) wake(s *socket) {
	if s.notify() {
		p.enqueue(s)
	}
}

// release parks a socket, or queues it if it may have input.
func (p *poller) release(s *socket) {
	if !s.park() {
		p.enqueue(s)
	}
}

func (p *poller) enqueue(sockets ...*socket) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.head > 0 && p.head >= len(p.queue)/2 {
		waiting := copy(p.queue, p.queue[p.head:])
		clear(p.queue[waiting:])
		p.queue, p.head = p.queue[:waiting], 0
	}
	p.queue = append(p.queue, sockets...)
	p.summon()
}
