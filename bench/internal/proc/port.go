package proc

import "net"

// FreePort returns a loopback port that was free a moment ago. Another process
// may take it first, so ask a child who it is before trusting its answers.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}
