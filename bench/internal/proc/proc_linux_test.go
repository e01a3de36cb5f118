package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const roleVariable = "PROC_TEST_PARENT"

// TestMain turns the test binary into a parent that starts a child and writes its id.
func TestMain(m *testing.M) {
	if path := os.Getenv(roleVariable); path != "" {
		child, err := Start(Command{Path: "sleep", Args: []string{"600"}})
		if err != nil || os.WriteFile(path, []byte(strconv.Itoa(child.PID())), 0o600) != nil {
			os.Exit(1)
		}
		<-child.Done()
	}
	os.Exit(m.Run())
}

func start(t *testing.T, c Command) *Process {
	p, err := Start(c)
	require.NoError(t, err)
	t.Cleanup(p.Stop)
	return p
}

func shell(script string) Command { return Command{Path: "sh", Args: []string{"-c", script}} }

func TestAChildDiesWithAKilledParent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pid")
	parent := start(t, Command{Path: os.Args[0], Env: []string{roleVariable + "=" + path}})
	var child int
	require.Eventually(t, func() bool {
		text, _ := os.ReadFile(path)
		child, _ = strconv.Atoi(string(text))
		return child != 0
	}, time.Minute, 5*time.Millisecond)
	require.True(t, Running(child))
	require.NoError(t, syscall.Kill(parent.PID(), syscall.SIGKILL))
	assert.Eventually(t, func() bool { return !Running(child) }, time.Minute, 5*time.Millisecond)
}

func TestAChildOutlivesTheThreadThatAskedForIt(t *testing.T) {
	started := make(chan *Process)
	go func() {
		runtime.LockOSThread() // The thread ends with this goroutine.
		p, _ := Start(Command{Path: "sleep", Args: []string{"600"}})
		started <- p
	}()
	p := <-started
	require.NotNil(t, p)
	defer p.Stop()
	assert.False(t, p.Ended(100*time.Millisecond))
}

func TestOnlyTheChildIsPinned(t *testing.T) {
	all := CPUs()
	require.NotEmpty(t, all)
	c := shell("grep Cpus_allowed_list /proc/self/status; exit 3")
	c.CPUs = all[len(all)-1:]
	assert.EqualError(t, start(t, c).Wait(), fmt.Sprintf("exit status 3: Cpus_allowed_list: %d", c.CPUs[0]))
	assert.Equal(t, all, CPUs())
}

func TestPinSelfReachesEveryThread(t *testing.T) {
	all := CPUs()
	require.NoError(t, PinSelf(all[:1]))
	defer func() { require.NoError(t, PinSelf(all)) }()
	threads, _ := filepath.Glob("/proc/self/task/*/status")
	require.NotEmpty(t, threads)
	for _, path := range threads {
		if status, err := os.ReadFile(path); err == nil {
			assert.Contains(t, string(status), fmt.Sprintf("Cpus_allowed_list:\t%d\n", all[0]))
		}
	}
}

func TestCPUTimeIsWhatSchedstatShows(t *testing.T) {
	p := start(t, shell("i=0; while [ $i -lt 20000 ]; do i=$((i+1)); done; kill -STOP $$"))
	require.Eventually(t, func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.PID()))
		var pid int
		var name, state string
		_, _ = fmt.Sscan(string(stat), &pid, &name, &state)
		return state == "T"
	}, time.Minute, 5*time.Millisecond)
	schedstat, err := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", p.PID()))
	if err != nil {
		t.Skip("this kernel has no schedstat")
	}
	var want int64
	_, err = fmt.Sscan(string(schedstat), &want)
	require.NoError(t, err)
	got, err := CPUTime(p.PID())
	require.NoError(t, err)
	assert.InEpsilon(t, want, int64(got), 0.02)

	size, err := ResidentBytes(p.PID())
	require.NoError(t, err)
	assert.True(t, size > 100<<10 && size < 50<<20, "a shell of %d bytes", size)

	p.Stop()
	for _, pid := range []int{p.PID(), 0, -1, 1 << 29} {
		_, err = CPUTime(pid)
		assert.ErrorContains(t, err, "there is no process")
	}
}

func TestAMissingProgramIsAnError(t *testing.T) {
	_, err := Start(Command{Path: filepath.Join(t.TempDir(), "absent")})
	assert.ErrorIs(t, err, os.ErrNotExist)
}
