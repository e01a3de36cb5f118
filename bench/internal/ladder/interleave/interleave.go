// Package interleave times many operations side by side on a machine whose speed
// drifts. They take turns in slices far shorter than any drift, in a new order on
// every pass, so that differences between them can be trusted.
package interleave

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/lamina-http/lamina/bench/internal/stats"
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
	shortestSlice = 250 * time.Microsecond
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
	order := slices.Clone(turns)
	for pass := 0; pass < fewestPasses || time.Now().Before(end); pass++ {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		rand.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
		for _, t := range order {
			if err := t.take(garbage); err != nil {
				return nil, fmt.Errorf("%s: %w", t.Name, err)
			}
		}
	}

	samples := make([][]float64, len(turns))
	for i, t := range turns {
		samples[i] = t.samples
	}
	nanos, perByte := steady(samples), garbage.nanosPerByte()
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
	samples       []float64 // nanoseconds per operation, one for each pass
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

func (t *turn) take(garbage *collector) error {
	// The untimed start refills the caches, and the pools that a collection emptied.
	warmUp := max(2, t.count/8)
	if err := t.Run(warmUp); err != nil {
		return err
	}
	took, err := t.clock.time(t.Run, t.count)
	t.samples = append(t.samples, float64(took)/float64(t.count))
	garbage.add(t.bytes * float64(warmUp+t.count))
	return err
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

// steady returns the median of each subject's samples, after dividing out how
// slow the machine was during each pass, as all subjects together show it.
func steady(samples [][]float64) []float64 {
	usual := stats.Collect(samples, stats.Median)
	if len(samples) == 0 {
		return usual
	}
	slowness := make([]float64, len(samples[0]))
	ratios := make([]float64, len(samples))
	for pass := range slowness {
		for i := range samples {
			ratios[i] = samples[i][pass] / usual[i]
		}
		slowness[pass] = stats.Median(ratios)
	}
	return stats.Collect(samples, func(own []float64) float64 {
		corrected := make([]float64, len(own))
		for pass, nanos := range own {
			corrected[pass] = nanos / slowness[pass]
		}
		return stats.Median(corrected)
	})
}
