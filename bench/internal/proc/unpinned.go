//go:build !linux

package proc

import (
	"errors"
	"time"
)

// Limits says what this system cannot do, and is empty if it can do everything.
const Limits = "This system cannot pin a process to a core, and counts CPU time in steps of 10 ms or more. " +
	"Go servers run with GOMAXPROCS=1 instead, and CPU figures of short rounds are coarse."

// CPUs returns the cores that this process may use, or nil if it cannot pin.
func CPUs() []int { return nil }

// SameCore reports whether two CPUs are hardware threads of one core.
func SameCore(a, b int) bool { return a == b }

// PinSelf confines every thread of this process to cpus.
func PinSelf([]int) error { return errors.ErrUnsupported }

// Pause sleeps for a short time.
func Pause(d time.Duration) { time.Sleep(d) }

func pinThread(cpus []int) (unpin func(), err error) {
	if len(cpus) > 0 {
		return nil, errors.ErrUnsupported
	}
	return func() {}, nil
}

// Running reports whether a process exists.
func Running(pid int) bool {
	_, err := CPUTime(pid)
	return err == nil
}
