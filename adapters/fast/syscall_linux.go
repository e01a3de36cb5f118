//go:build amd64 || arm64

package fast

import (
	"syscall"
	"unsafe"
)

// transfer holds the argument and the results of one call that cannot block.
type transfer struct {
	buffer []byte
	n      int
	errno  syscall.Errno
}

func (t *transfer) receive(fd uintptr) {
	t.call(syscall.SYS_RECVFROM, fd, syscall.MSG_DONTWAIT)
	if raceEnabled && t.n > 0 {
		_, _ = syscall.Read(int(fd), nil) // reads nothing; see raceEnabled
	}
}

func (t *transfer) send(fd uintptr) {
	if raceEnabled {
		_, _ = syscall.Write(-1, nil) // writes nothing; see raceEnabled
	}
	t.call(syscall.SYS_SENDTO, fd, syscall.MSG_DONTWAIT|syscall.MSG_NOSIGNAL)
}

func (t *transfer) call(trap, fd, flags uintptr) {
	for {
		n, _, errno := syscall.RawSyscall6(trap, fd, uintptr(unsafe.Pointer(&t.buffer[0])), uintptr(len(t.buffer)), flags, 0, 0)
		if errno != syscall.EINTR {
			t.n, t.errno = max(int(n), 0), errno
			return
		}
	}
}

// collectEvents returns the events that an epoll instance has, without waiting.
func collectEvents(epoll uintptr, room []syscall.EpollEvent) []syscall.EpollEvent {
	for {
		n, _, errno := syscall.RawSyscall6(syscall.SYS_EPOLL_PWAIT, epoll, uintptr(unsafe.Pointer(&room[0])), uintptr(len(room)), 0, 0, 0)
		if errno != syscall.EINTR {
			return room[:max(int(n), 0)]
		}
	}
}
