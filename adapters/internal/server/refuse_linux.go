package server

import (
	"math"
	"net"

	"golang.org/x/sys/unix"
)

// refuseHandshakes ties the listener to an interface that does not exist. A SYN
// then finds no listener and is refused at once, where a filter that dropped it
// would cost the client a second. Handshakes that have begun keep their interface.
// It needs no privilege from Linux 5.7 on.
func refuseHandshakes(ln *net.TCPListener) bool {
	return control(ln, func(fd int) error {
		return unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_BINDTOIFINDEX, math.MaxInt32)
	}) == nil
}
