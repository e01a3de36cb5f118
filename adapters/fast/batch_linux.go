//go:build amd64 || arm64

package fast

import (
	"sync"
	"time"
)

// The kernel's network code and a request's own code push each other out of the
// processor's caches and branch predictor. So while several sockets are ready, the
// work is done in runs of one kind: the poller reads them all, a worker serves
// them, and their replies are sent together.
//
// A reply is held only while others are queued, and only in the first moments of a
// batch. If a later handler blocks, the worker that takes over sends it first.

// batchSockets is how many are read in one run. More would leave the cache before
// they are served.
const batchSockets = 64

// batchSpan is how long after its start a batch still takes replies.
const batchSpan = 50 * time.Microsecond

// parcel holds a small request or reply. Its size is not a power of two, so that
// parcels spread over the cache.
type parcel struct {
	bytes []byte
	room  [3400]byte
}

var parcels = sync.Pool{New: func() any { return new(parcel) }}

// readAhead fetches the input of sockets that the caller has claimed. What it
// cannot read, a worker tries again.
func readAhead(sockets []*socket) {
	if len(sockets) < 2 {
		return
	}
	for _, s := range sockets {
		in := parcels.Get().(*parcel)
		if n, _ := s.probe(in.room[:]); n > 0 {
			in.bytes, s.ahead = in.room[:n], in
		} else {
			parcels.Put(in)
		}
	}
}

func (s *socket) takeAhead(p []byte) int {
	in := s.ahead
	n := copy(p, in.bytes)
	if in.bytes = in.bytes[n:]; len(in.bytes) == 0 {
		s.ahead = nil
		parcels.Put(in)
	}
	return n
}

// hold keeps a reply back for the batch, or reports that it is to be sent now.
func (w *worker) hold(reply []byte) bool {
	if !w.othersWait || len(reply) == 0 || len(reply) > len(parcel{}.room) || time.Since(w.batchStart) > batchSpan {
		return false
	}
	out := parcels.Get().(*parcel)
	out.bytes, w.socket.held = append(out.room[:0], reply...), out
	return true
}

// sendHeld sends the reply of the worker's own socket, which has turned out to
// have more to do.
func (w *worker) sendHeld() {
	if s := w.socket; s != nil && s.held != nil {
		s.finishHeld()
	}
}

// finishHeld may wait for the client. It closes the socket if it fails.
func (s *socket) finishHeld() (sent bool) {
	out := s.held
	s.held = nil
	_, err := s.link.tracked.Write(out.bytes)
	parcels.Put(out)
	if err != nil {
		s.link.close()
	}
	return err == nil
}

// sendOutbox sends the held replies without waiting for any client. It needs mu,
// and lets go of it meanwhile.
func (w *worker) sendOutbox() {
	p := w.poller
	w.sending, p.outbox, w.batchStart = p.outbox, w.sending[:0], time.Time{}
	p.mu.Unlock()
	defer p.mu.Lock()
	for _, s := range w.sending {
		out := s.held
		n, _ := s.offer(out.bytes) // a failure comes again in finishHeld
		if out.bytes = out.bytes[n:]; len(out.bytes) == 0 {
			s.held = nil
			parcels.Put(out)
			p.release(s)
			continue
		}
		go func() {
			if s.finishHeld() {
				p.release(s)
			}
		}()
	}
	clear(w.sending)
}
