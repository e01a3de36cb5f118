package interleave

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/lamina-http/lamina/bench/internal/proc"
)

// collector runs garbage collection between slices, as often as the runtime
// would, and prices it by the byte. Left to itself, a cycle would outlast the
// slice that set it off and fall on a bystander.
type collector struct {
	percent          int // to restore
	pending, allowed float64
	collected        float64
	spent            time.Duration
}

func newCollector() *collector {
	c := &collector{percent: debug.SetGCPercent(-1)}
	c.restart()
	return c
}

func (c *collector) close() { debug.SetGCPercent(c.percent) }

// restart forgets the garbage of setting up.
func (c *collector) restart() {
	c.collect()
	c.collected, c.spent = 0, 0
}

// add notes that bytes have been allocated, and collects if that is due.
func (c *collector) add(bytes float64) {
	if c.pending += bytes; c.pending >= c.allowed {
		c.collect()
	}
}

func (c *collector) collect() {
	before := proc.OwnCPUTime()
	runtime.GC()
	c.spent += proc.OwnCPUTime() - before
	c.collected, c.pending = c.collected+c.pending, 0

	// By default the runtime lets the heap double, and reach 4 MiB at least.
	const smallestGoal = 4 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := float64(sample[0].Value.Uint64())
	c.allowed = max(live, smallestGoal-live)
}

func (c *collector) nanosPerByte() float64 {
	if c.collected == 0 {
		// No cycle came due, so one is run and stands for a whole allowance.
		c.pending = c.allowed
		c.collect()
	}
	return float64(c.spent) / c.collected
}
