// Package floor is a TCP server that answers the bench routes with canned bytes.
// It neither routes, parses JSON nor encodes, so its CPU per request is the
// kernel's: the least that any server could cost.
package floor

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/lamina-http/lamina/bench/internal/routes"
)

// The names that /__whoami reports.
const (
	Name   = "floor"
	Engine = "tcp"
)

// maxRequestBytes is far above any bench request.
const maxRequestBytes = 64 << 10

// Serves reports whether the floor answers a route. It cannot wait or query.
func Serves(route routes.Route) bool { return !route.NeedsDatabase && route.Pattern != routes.Query }

// canned maps a request line to the whole response.
type canned struct {
	replies  map[string][]byte
	notFound []byte
}

func newCanned() *canned {
	response := func(status, body string) []byte {
		return fmt.Appendf(nil, "HTTP/1.1 %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", status, len(body), body)
	}
	c := &canned{replies: map[string][]byte{}, notFound: response("404 Not Found", `{"error":"the floor answers only the benchmark's own requests"}`)}
	c.replies["GET /__whoami HTTP/1.1"] = response("200 OK", fmt.Sprintf(`{"server":%q,"engine":%q}`, Name, Engine))
	for _, route := range routes.All() {
		if Serves(route) {
			c.replies[route.Method+" "+route.Target+" HTTP/1.1"] = response("200 OK", route.Reply)
		}
	}
	return c
}

// A session is one connection's input that is not yet a whole request.
type session struct{ partial []byte }

// take returns the replies owed once data has arrived, or false if the
// connection should end. The caller must not change them.
func (s *session) take(c *canned, data []byte) (out []byte, ok bool) {
	if len(s.partial) > 0 {
		data = append(s.partial, data...)
	}
	for {
		size := requestSize(data)
		if size == 0 {
			s.partial = append(s.partial[:0], data...)
			return out, len(data) < maxRequestBytes
		}
		reply, known := c.replies[string(data[:bytes.IndexByte(data, '\r')])]
		if !known {
			reply = c.notFound
		}
		if out == nil {
			out = reply[:len(reply):len(reply)]
		} else {
			out = append(out, reply...)
		}
		data = data[size:]
	}
}

// requestSize returns the length of the request that starts data, or 0 if it
// has not all arrived.
func requestSize(data []byte) int {
	const blankLine, lengthHeader = "\r\n\r\n", "\r\nContent-Length: "
	end := bytes.Index(data, []byte(blankLine))
	if end < 0 {
		return 0
	}
	size := end + len(blankLine)
	if _, rest, found := bytes.Cut(data[:size], []byte(lengthHeader)); found {
		length, _ := strconv.ParseUint(string(rest[:bytes.IndexByte(rest, '\r')]), 10, 20)
		size += int(length)
	}
	if size > len(data) {
		return 0
	}
	return size
}
