//go:build !linux || !(amd64 || arm64)

package fast

import (
	"io"
	"net"

	"github.com/lamina-http/lamina/adapters/internal/server"
)

// Elsewhere there is no poller, and each connection has a goroutine of its own.
type pollers struct{}

func openPollers(*engine) pollers           { return pollers{} }
func (pollers) close()                      {}
func (pollers) prepare(c net.Conn) net.Conn { return c }
func (pollers) adopt(*server.Conn) bool     { return false }

type worker struct{}

func (*worker) awaitRequest([]byte) (int, error) { return 0, io.EOF }
func (*worker) hold([]byte) bool                 { return false }
func (*worker) sendHeld()                        {}
