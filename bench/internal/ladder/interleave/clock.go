package interleave

import (
	"time"

	"github.com/lamina-http/lamina/bench/internal/proc"
)

// clock times slices. The wall clock is the finer one, but it also runs while
// another process has the core, so CPU time caps it where that is fine enough.
type clock struct {
	// tick is the wall clock's smallest step, which is long on Windows.
	tick    time.Duration
	fineCPU bool
}

func newClock() clock {
	c := clock{tick: time.Hour}
	const tries = 5
	for range tries {
		start, step := time.Now(), time.Duration(0)
		for step == 0 {
			step = time.Since(start)
		}
		c.tick = min(c.tick, step)
	}
	// A coarse CPU clock stands still over so few readings, or leaps.
	const readings, fineStep = 200, 10 * time.Microsecond
	smallSteps, last := 0, proc.OwnCPUTime()
	for range readings {
		now := proc.OwnCPUTime()
		if now > last && now-last <= fineStep {
			smallSteps++
		}
		last = now
	}
	c.fineCPU = smallSteps >= tries
	return c
}

func (c clock) time(run func(n int) error, n int) (time.Duration, error) {
	used := proc.OwnCPUTime()
	start := time.Now()
	err := run(n)
	took := time.Since(start)
	if used = proc.OwnCPUTime() - used; c.fineCPU && used > 0 {
		took = min(took, used)
	}
	return took, err
}
