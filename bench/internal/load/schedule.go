package load

import (
	"math"
	"time"
)

const (
	minRate = 0.001
	maxRate = 1e8
	never   = time.Duration(math.MaxInt64)
	// retryPause keeps a connection that has failed from spinning in a closed loop.
	retryPause = 20 * time.Millisecond
)

// A schedule is one driver's part of a plan. Times count from the run's start.
type schedule struct {
	start    time.Time
	deadline time.Duration
	counted  bool
	count    int64
	// The k-th request at a fixed rate is due at offset + k × interval nanoseconds.
	offset, interval float64
}

func newSchedule(plan Plan, start time.Time, drivers, index int) schedule {
	s := schedule{start: start, deadline: plan.deadline(), counted: plan.Count > 0, count: share(plan.Count, drivers, index)}
	if plan.Rate > 0 {
		gap := float64(time.Second) / plan.Rate
		s.offset, s.interval = gap*float64(index), gap*float64(drivers)
	}
	return s
}

func (p Plan) deadline() time.Duration {
	if p.Duration == 0 {
		return never
	}
	return p.Duration
}

func (s *schedule) now() time.Duration { return time.Since(s.start) }

func (s *schedule) paced() bool { return s.interval > 0 }

func (s *schedule) due(k int64) time.Duration {
	return time.Duration(s.offset + float64(k)*s.interval)
}

// quota is how many requests one of a driver's connections may send.
func (s *schedule) quota(connections, index int) int64 {
	if !s.counted {
		return math.MaxInt64
	}
	return share(s.count, connections, index)
}

// share splits total as evenly as whole numbers allow.
func share(total int64, parts, index int) int64 {
	n := total / int64(parts)
	if int64(index) < total%int64(parts) {
		n++
	}
	return n
}
