package memory

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/lamina-http/lamina/adapters/internal/takeover"
)

// recorder collects a reply. Like a connection, it fails once the client has left.
type recorder struct {
	ctx    context.Context
	header http.Header
	body   strings.Builder
}

func (r *recorder) WriteHead(head takeover.Head) error {
	for _, field := range head.Header {
		r.header.Add(field.Name, strings.Trim(field.Value, " \t"))
	}
	if head.Length >= 0 {
		r.header.Set("Content-Length", strconv.FormatInt(head.Length, 10))
	}
	if head.Close {
		r.header.Set("Connection", "close")
	}
	return nil
}

func (r *recorder) Write(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.body.Write(p)
}

func (r *recorder) Flush() error { return r.ctx.Err() }
