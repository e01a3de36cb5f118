//go:build !linux

package server

import "net"

func refuseHandshakes(*net.TCPListener) bool { return false }
