//go:build amd64 || arm64

package fast

import (
	"syscall"
	"unsafe"
)

// tcpInq is both the socket option and the type of its control message.
const tcpInq = 36

// input holds the arguments and the results of one recvmsg.
type input struct {
	buffer  []byte
	n       int
	errno   syscall.Errno
	drained bool // neither data nor the end of the stream is waiting
}

func (in *input) receive(fd uintptr) {
	var control struct {
		syscall.Cmsghdr
		waiting int32
	}
	vector := syscall.Iovec{Base: &in.buffer[0], Len: uint64(len(in.buffer))}
	message := syscall.Msghdr{Iov: &vector, Iovlen: 1,
		Control: (*byte)(unsafe.Pointer(&control)), Controllen: uint64(unsafe.Sizeof(control))}
	n, _, errno := syscall.RawSyscall(syscall.SYS_RECVMSG, fd, uintptr(unsafe.Pointer(&message)), syscall.MSG_DONTWAIT)
	in.n, in.errno = int(n), errno
	in.drained = errno == syscall.EAGAIN || errno == 0 && n > 0 && control.Type == tcpInq && control.waiting == 0
	if raceEnabled && errno == 0 {
		_, _ = syscall.Read(int(fd), nil) // reads nothing; see raceEnabled
	}
}

// output holds the progress of one write.
type output struct {
	rest  []byte
	errno syscall.Errno
}

// send reports false if it must be called again once there is room.
func (out *output) send(fd uintptr) (done bool) {
	if raceEnabled {
		_, _ = syscall.Write(-1, nil) // writes nothing; see raceEnabled
	}
	for len(out.rest) > 0 {
		n, _, errno := syscall.RawSyscall6(syscall.SYS_SENDTO, fd, uintptr(unsafe.Pointer(&out.rest[0])), uintptr(len(out.rest)),
			syscall.MSG_DONTWAIT|syscall.MSG_NOSIGNAL, 0, 0)
		switch errno {
		case 0:
			out.rest = out.rest[n:]
		case syscall.EINTR:
		case syscall.EAGAIN:
			return false
		default:
			out.errno = errno
			return true
		}
	}
	return true
}
