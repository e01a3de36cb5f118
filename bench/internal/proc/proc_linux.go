package proc

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Limits says what this system cannot do, and is empty if it can do everything.
const Limits = ""

func attributes(c Command) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: c.StopSignal, Credential: credential(c.User)}
}

// tieToParent has nothing to do, since Pdeathsig did it.
func tieToParent(int, syscall.Signal) (release func(), err error) { return func() {}, nil }

// CPUTime returns the CPU that a process has used, in all its threads. It reads
// the scheduler's nanosecond counter, which /proc/PID/task/*/schedstat also
// shows; unlike those files, the clock remembers threads that have ended.
func CPUTime(pid int) (time.Duration, error) {
	const (
		schedulerClock = 2
		maxPID         = 1 << 22
	)
	var now unix.Timespec
	if pid < 1 || pid > maxPID || unix.ClockGettime(int32(^pid<<3|schedulerClock), &now) != nil {
		return 0, fmt.Errorf("there is no process %d", pid)
	}
	return time.Duration(now.Nano()), nil
}

// ResidentBytes returns a process's resident memory, shared pages included.
func ResidentBytes(pid int) (int64, error) {
	// The counter in statm is batched per core and can be off by megabytes.
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	label := "\nRss:"
	if err != nil {
		label = "\nVmRSS:"
		if data, err = os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)); err != nil {
			return 0, err
		}
	}
	_, rest, _ := strings.Cut(string(data), label)
	var kibibytes int64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0, fmt.Errorf("process %d has no resident memory", pid)
	}
	return kibibytes << 10, nil
}

// Pause sleeps for a time too short for Go's timers, which round up to a millisecond.
func Pause(d time.Duration) {
	spec := unix.NsecToTimespec(int64(d))
	_ = unix.Nanosleep(&spec, nil) // A signal only shortens it.
}

// CPUs returns the cores that this process may use, or nil if it cannot pin.
func CPUs() []int {
	var set unix.CPUSet
	if unix.SchedGetaffinity(0, &set) != nil || unix.SchedSetaffinity(0, &set) != nil {
		return nil
	}
	var cpus []int
	for cpu := 0; len(cpus) < set.Count(); cpu++ {
		if set.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	return cpus
}

// SameCore reports whether two CPUs are hardware threads of one core.
func SameCore(a, b int) bool {
	siblings := func(cpu int) string {
		list, _ := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu))
		return string(list)
	}
	return a == b || siblings(a) != "" && siblings(a) == siblings(b)
}

// PinSelf confines every thread of this process to cpus.
func PinSelf(cpus []int) error {
	set := cpuSet(cpus)
	// A thread born during the first pass may have come from one not yet pinned.
	for range 2 {
		threads, err := os.ReadDir("/proc/self/task")
		if err != nil {
			return err
		}
		for _, thread := range threads {
			id, _ := strconv.Atoi(thread.Name())
			if err := unix.SchedSetaffinity(id, set); err != nil && err != unix.ESRCH {
				return fmt.Errorf("cannot pin to cores %v: %w", cpus, err)
			}
		}
	}
	return nil
}

func pinThread(cpus []int) (unpin func(), err error) {
	if len(cpus) == 0 {
		return func() {}, nil
	}
	var before unix.CPUSet
	if err = unix.SchedGetaffinity(0, &before); err == nil {
		err = unix.SchedSetaffinity(0, cpuSet(cpus))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot pin to cores %v: %w", cpus, err)
	}
	return func() { _ = unix.SchedSetaffinity(0, &before) }, nil // The thread only waits from here on.
}

func cpuSet(cpus []int) *unix.CPUSet {
	set := new(unix.CPUSet)
	for _, cpu := range cpus {
		set.Set(cpu)
	}
	return set
}

// Running reports whether a process exists and has not ended. One that has ended
// keeps its id, but no memory, until its parent waits for it.
func Running(pid int) bool {
	_, err := ResidentBytes(pid)
	return err == nil
}
