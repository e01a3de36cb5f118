//go:build !linux || !(amd64 || arm64)

package fast

import "net"

func quicken(c net.Conn) net.Conn { return c }
