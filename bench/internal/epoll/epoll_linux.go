package epoll

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Poller is a level-triggered epoll set. Each descriptor has a number of the
// caller's choice, which events carry in their Fd field.
type Poller struct {
	// Exclusive makes Wait keep its slot in Go's scheduler. Otherwise the runtime's
	// monitor takes the slot back at each wait, which costs a busy loop up to a
	// sixth of its CPU. Other goroutines then need another slot, or get a turn only
	// every 10 ms.
	Exclusive bool

	fd     int
	events [512]unix.EpollEvent
}

// New returns an empty set.
func New() (*Poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("epoll_create1", err)
	}
	return &Poller{fd: fd}, nil
}

// Add watches fd for input.
func (p *Poller) Add(fd, id int) error { return p.control(unix.EPOLL_CTL_ADD, fd, id, unix.EPOLLIN) }

// Watch replaces the events that fd is watched for.
func (p *Poller) Watch(fd, id int, events uint32) error {
	return p.control(unix.EPOLL_CTL_MOD, fd, id, events)
}

// Remove stops watching fd. Closing alone is not enough while a child that is
// being started still holds a copy of it.
func (p *Poller) Remove(fd int) {
	_ = unix.EpollCtl(p.fd, unix.EPOLL_CTL_DEL, fd, nil) // It fails only if fd was not watched.
}

func (p *Poller) control(op, fd, id int, events uint32) error {
	return os.NewSyscallError("epoll_ctl", unix.EpollCtl(p.fd, op, fd, &unix.EpollEvent{Events: events, Fd: int32(id)}))
}

// Wait returns the ready descriptors, or none after the timeout or a signal.
// The slice is valid until the next call.
func (p *Poller) Wait(timeout time.Duration) ([]unix.EpollEvent, error) {
	millis := uintptr((timeout + time.Millisecond - 1) / time.Millisecond)
	var n uintptr
	var errno unix.Errno
	if p.Exclusive {
		n, _, errno = unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.fd), uintptr(unsafe.Pointer(&p.events)), uintptr(len(p.events)), millis, 0, 0)
	} else {
		n, _, errno = unix.Syscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.fd), uintptr(unsafe.Pointer(&p.events)), uintptr(len(p.events)), millis, 0, 0)
	}
	switch errno {
	case 0:
		return p.events[:n], nil
	case unix.EINTR:
		return nil, nil
	}
	return nil, os.NewSyscallError("epoll_pwait", errno)
}

// Close releases the set.
func (p *Poller) Close() { unix.Close(p.fd) }

// Receive reads from a non-blocking socket into a buffer that is not empty. As
// it cannot block, it does not tell Go's scheduler.
func Receive(fd int, buffer []byte) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(fd), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0, 0)
	return max(int(n), 0), errno
}

// Send writes to a non-blocking socket, as [Receive] reads.
func Send(fd int, data []byte) (int, unix.Errno) {
	n, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), unix.MSG_NOSIGNAL, 0, 0)
	return max(int(n), 0), errno
}
