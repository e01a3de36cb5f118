package server

import (
	"maps"
	"slices"
	"time"
)

// Timeouts cost a request neither a timer nor a look at the clock. A connection
// only counts its steps. The sweeper visits each one a few times per timeout,
// notes when it first sees a count, and ends a wait whose count has stood still
// for too long. So a timeout is never early, and late by at most two sweeps.

const (
	// A client that is about to use its connection gets these moments to do so,
	// and is then told to close. Cutting it off at once would lose its request.
	drainIdleGrace = 200 * time.Millisecond
	drainHeadGrace = 2 * time.Second
)

// watch is the sweeper's note of one counter.
type watch struct {
	value uint64
	since time.Time
}

// stalled reports whether the counter has had this value for the whole limit.
func (w *watch) stalled(value uint64, now time.Time, limit time.Duration) bool {
	if value != w.value || w.since.IsZero() {
		w.value, w.since = value, time.Now()
	}
	return limit > 0 && now.Sub(w.since) >= limit
}

func (s *Server) sweepInterval() time.Duration {
	interval := time.Second
	for _, timeout := range [...]time.Duration{s.Config.HeaderTimeout, s.Config.BodyTimeout, s.Config.WriteTimeout, s.Config.IdleTimeout} {
		if timeout > 0 {
			interval = min(interval, timeout/8)
		}
	}
	return max(interval, time.Millisecond)
}

func (s *Server) snapshot() []*Conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(make([]*Conn, 0, len(s.conns)), maps.Keys(s.conns))
}

// sweep returns the number of connections that it visited.
func (s *Server) sweep(closing bool) int {
	now := time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.conns {
		c.sweep(now, closing)
	}
	return len(s.conns)
}

func (c *Conn) sweep(now time.Time, closing bool) {
	config := &c.server.Config
	state, reads, writes := c.state.Load(), c.reads.Load(), c.writes.Load()
	current, writing := phaseOf(state), writes%2 == 1

	if c.writeWatch.stalled(writes, now, config.WriteTimeout) && writing && current != phaseHijacked {
		c.stopWriting()
	}
	if c.readWatch.stalled(reads, now, config.BodyTimeout) && reads%2 == 1 && current == phaseBody {
		c.StopReading()
	}
	if c.stateWatch.stalled(state, now, c.phaseLimit(current, closing)) && !writing &&
		c.state.CompareAndSwap(state, next(state, phaseExpired)) {
		c.StopReading()
	}
}

func (c *Conn) phaseLimit(current phase, closing bool) time.Duration {
	config := &c.server.Config
	switch {
	case (current == phaseFresh || current == phaseHead) && closing:
		return drainHeadGrace
	case current == phaseIdle && closing:
		return drainIdleGrace
	case current == phaseFresh, current == phaseHead:
		return config.HeaderTimeout
	case current == phaseIdle && !c.multiplexed.Load():
		return config.IdleTimeout
	}
	return 0
}
