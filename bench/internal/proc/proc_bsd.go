//go:build unix && !linux

package proc

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func attributes(c Command) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Credential: credential(c.User)}
}

// tieToParent starts a shell that signals the child if its input ends without a
// line, which happens only when this process dies.
func tieToParent(pid int, signal syscall.Signal) (release func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", fmt.Sprintf("read line || kill -%d %d", int(signal), pid))
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := watcher.StdinPipe()
	if err == nil {
		err = watcher.Start()
	}
	if err != nil {
		return nil, err
	}
	return func() {
		fmt.Fprintln(input)
		_ = watcher.Wait() // It has nothing left to do either way.
	}, nil
}

// CPUTime returns the CPU that a process has used, in hundredths of a second.
func CPUTime(pid int) (time.Duration, error) {
	clock, err := ps("time", pid)
	if err != nil {
		return 0, err
	}
	seconds := 0.0
	for part := range strings.SplitSeq(strings.Replace(clock, ",", ".", 1), ":") {
		n, err := strconv.ParseFloat(part, 64)
		if err != nil {
			return 0, fmt.Errorf("ps gave %q as the CPU time of process %d", clock, pid)
		}
		seconds = seconds*60 + n
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

// ResidentBytes returns a process's resident memory, shared pages included.
func ResidentBytes(pid int) (int64, error) {
	text, err := ps("rss", pid)
	if err != nil {
		return 0, err
	}
	kibibytes, err := strconv.ParseInt(text, 10, 64)
	return kibibytes << 10, err
}

func ps(column string, pid int) (string, error) {
	out, err := exec.Command("ps", "-o", column+"=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return "", fmt.Errorf("ps cannot see process %d: %w", pid, err)
	}
	return strings.TrimSpace(string(out)), nil
}
