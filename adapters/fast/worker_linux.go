//go:build amd64 || arm64

package fast

import (
	"io"
	"slices"
	"time"
)

// worker serves the requests of whichever sockets its poller has queued.
type worker struct {
	conn      conn
	poller    *poller
	socket    *socket // the one that conn is linked to
	wakeUp    chan struct{}
	summoned  bool
	dismissed bool

	// These are for batches; see hold.
	othersWait bool
	batchStart time.Time // zero between batches
	sending    []*socket
}

// workerPatience is how long a worker sleeps unneeded before it may be ended.
const workerPatience = 500 * time.Millisecond

// summon sees that a worker will come for what is queued or held. It needs mu.
func (p *poller) summon() {
	if p.coming || p.head == len(p.queue) && len(p.outbox) == 0 {
		return
	}
	p.coming = true
	last := len(p.asleep) - 1
	if last < 0 {
		go (&worker{poller: p, wakeUp: make(chan struct{}, 1), summoned: true}).run()
		return
	}
	w := p.asleep[last]
	p.asleep[last], p.asleep = nil, p.asleep[:last]
	p.unused = min(p.unused, last)
	w.summoned = true
	w.wakeUp <- struct{}{}
}

// dismiss ends the workers that have slept longest. It needs mu.
func (p *poller) dismiss(count int) {
	for _, w := range p.asleep[:count] {
		w.dismissed = true
		w.wakeUp <- struct{}{}
	}
	p.asleep = slices.Delete(p.asleep, 0, count)
	p.unused = len(p.asleep)
}

func (p *poller) retireUnused() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dismiss(p.unused)
	if p.retiring = len(p.asleep) > 0; p.retiring {
		time.AfterFunc(workerPatience, p.retireUnused)
	}
}

// next returns a socket that has something to read, or nil if w is to end.
// holding, if not nil, goes to the outbox.
func (w *worker) next(holding *socket) *socket {
	p := w.poller
	p.mu.Lock()
	defer p.mu.Unlock()
	if holding != nil {
		p.outbox = append(p.outbox, holding)
	} else {
		w.batchStart = time.Time{}
	}
	for !w.dismissed {
		if w.summoned {
			w.summoned, p.coming = false, false
		}
		if len(p.outbox) > 0 && (holding == nil || p.head == len(p.queue)) {
			w.sendOutbox()
			holding = nil
			continue
		}
		if p.head < len(p.queue) {
			s := p.queue[p.head]
			p.queue[p.head] = nil
			p.head++
			p.summon()
			if w.othersWait = p.head < len(p.queue); w.othersWait && w.batchStart.IsZero() {
				w.batchStart = time.Now()
			}
			return s
		}
		if w.dismissed = p.closed; w.dismissed {
			break
		}
		p.asleep = append(p.asleep, w)
		if !p.retiring {
			p.retiring = true
			time.AfterFunc(workerPatience, p.retireUnused)
		}
		p.mu.Unlock()
		<-w.wakeUp
		p.mu.Lock()
	}
	return nil
}

// run starts fasthttp's loop afresh whenever that has closed a connection.
func (w *worker) run() {
	for !w.dismissed {
		w.socket, w.conn = nil, conn{server: w.poller.engine.server, worker: w, idle: true}
		w.poller.engine.serve(&w.conn)
	}
}

// awaitRequest reads the start of a request from any socket, and links the
// worker to that one.
func (w *worker) awaitRequest(p []byte) (int, error) {
	for {
		var holding *socket
		if w.socket != nil && w.socket.held != nil {
			holding = w.socket
		}
		if w.socket == nil || holding != nil || w.socket.park() {
			w.socket, w.conn.link = nil, nil
			if w.socket = w.next(holding); w.socket == nil {
				return 0, io.EOF
			}
			w.conn.link = &w.socket.link
		}
		s := w.socket
		s.probing = true
		n, err := s.link.tracked.Read(p)
		s.probing = false
		if err == nil {
			return n, nil
		}
		if err != errNothing { //nolint:errorlint // never wrapped
			s.link.close()
			w.socket = nil
		}
	}
}
