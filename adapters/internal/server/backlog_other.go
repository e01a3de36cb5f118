//go:build !unix

package server

import "net"

func hasBacklog(net.Listener) bool { return false }
