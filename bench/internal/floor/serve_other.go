//go:build !linux

package floor

import (
	"context"
	"net"
)

// Serve answers on listener until ctx ends, and closes it. Without epoll it
// takes a goroutine a connection, so Go's poller is part of this floor.
func Serve(ctx context.Context, listener *net.TCPListener) error {
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	replies := newCanned()
	for {
		conn, err := listener.Accept()
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		go answer(ctx, conn, replies)
	}
}

func answer(ctx context.Context, conn net.Conn, replies *canned) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	var s session
	buffer := make([]byte, 4<<10)
	for {
		n, err := conn.Read(buffer)
		out, ok := s.take(replies, buffer[:n])
		if err != nil || !ok {
			return
		}
		if _, err := conn.Write(out); err != nil {
			return
		}
	}
}
