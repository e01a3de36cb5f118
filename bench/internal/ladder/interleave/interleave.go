// Package interleave times many operations side by side on a machine whose speed
// drifts. They take turns in slices far shorter than any drift, in a new order on
// every pass, so that differences between them can be trusted.
package interleave

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"time"
)

// Subject is an operation to time.
type Subject struct {
	Name string
	// Run does the operation n times.
	Run func(n int) error
}

// Cost is that of one operation.
type Cost struct {
	// Nanos includes the garbage collection that its allocations cause.
	Nanos  float64
	Allocs float64
}

const (
	// A slice is short enough that the scheduler seldom interrupts it.
	shortestSlice = 200 * time.Microsecond
	fewestPasses  = 5
)

// Measure returns each subject's cost, taking about the budget in all. It stops
// automatic garbage collection meanwhile, so nothing else should be running.
func Measure(ctx context.Context, subjects []Subject, budget time.Duration) ([]Cost, error) {
	end := time.Now().Add(budget)
	garbage := newCollector()
	defer garbage.close()

	clock := newClock()
	slice := max(shortestSlice, 20*clock.tick)
	turns := make([]*turn, len(subjects))
	for i, subject := range subjects {
		turns[i] = &turn{Subject: subject, clock: clock}
		if err := turns[i].prepare(slice, garbage); err != nil {
			return nil, fmt.Errorf("%s: %w", subject.Name, err)
		}
	}
	garbage.restart()
	var timeline []sample
	for pass := 0; pass < fewestPasses || time.Now().Before(end); pass++ {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		for _, i := range rand.Perm(len(turns)) {
			nanos, err := turns[i].take(garbage)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", turns[i].Name, err)
			}
			timeline = append(timeline, sample{i, nanos})
		}
	}

	nanos, perByte := steady(timeline, len(turns)), garbage.nanosPerByte()
	costs := make([]Cost, len(turns))
	for i, t := range turns {
		costs[i] = Cost{Nanos: nanos[i] + perByte*t.bytes, Allocs: t.allocs}
	}
	return costs, nil
}

// A turn is a subject with what is known of it.
type turn struct {
	Subject
	clock         clock
	count         int // operations in a slice
	allocs, bytes float64
}

// prepare warms the subject up, sizes its slice and counts its allocations.
func (t *turn) prepare(slice time.Duration, garbage *collector) error {
	// The first operations compile plans and fill pools.
	if err := t.Run(4); err != nil {
		return err
	}
	for t.count = 2; ; t.count *= 2 {
		first, err := t.clock.time(t.Run, t.count)
		if err != nil {
			return err
		}
		second, err := t.clock.time(t.Run, t.count)
		if err != nil {
			return err
		}
		if took := min(first, second); took >= slice/4 {
			t.count = max(4, int(float64(t.count)*float64(slice)/float64(took)))
			break
		}
	}
	var err error
	t.allocs, t.bytes, err = Allocations(t.Run, t.count)
	garbage.add(t.bytes * float64(4*t.count))
	return err
}

// take runs one slice and returns the time of one operation.
func (t *turn) take(garbage *collector) (nanos float64, err error) {
	// The untimed start refills the caches, and the pools that a collection emptied.
	warmUp := max(3, t.count/6)
	if err := t.Run(warmUp); err != nil {
		return 0, err
	}
	took, err := t.clock.time(t.Run, t.count)
	garbage.add(t.bytes * float64(warmUp+t.count))
	return float64(took) / float64(t.count), err
}

// Allocations returns the count and the bytes that one of n operations allocates,
// in any goroutine. It takes the lesser of two tries, since the runtime allocates too.
func Allocations(run func(n int) error, n int) (count, bytes float64, err error) {
	var before, after runtime.MemStats
	for try := range 2 {
		runtime.ReadMemStats(&before)
		if err := run(n); err != nil {
			return 0, 0, err
		}
		runtime.ReadMemStats(&after)
		if counted := float64(after.Mallocs-before.Mallocs) / float64(n); try == 0 || counted < count {
			count, bytes = counted, float64(after.TotalAlloc-before.TotalAlloc)/float64(n)
		}
	}
	return count, bytes, nil
}
