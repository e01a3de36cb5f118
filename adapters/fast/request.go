package fast

import (
	"context"
	"log/slog"
	"net/http"
	"slices"

	"github.com/valyala/fasthttp"

	"github.com/lamina-http/lamina/web"
)

// request is the head of the request that is under way.
type request struct {
	header *fasthttp.RequestHeader
	// copied stands in for header while a chunked body is read, since fasthttp
	// adds the trailers to it.
	copied http.Header
	length int64
	http11 bool
	close  bool
}

func (c *conn) begin(ctx *fasthttp.RequestCtx) {
	const chunked, absent = -1, -2
	header := &ctx.Request.Header
	c.parsing, c.muted = false, false
	c.request = request{header: header, length: int64(header.ContentLength()), http11: header.IsHTTP11(), close: header.ConnectionClose()}
	switch c.request.length {
	case 0, absent:
		c.request.length = 0
		if c.body.unread.Load() != 0 {
			c.body.unread.Store(0)
		}
		c.tracked.AwaitNothing()
		return
	case chunked:
		c.request.copied = c.Headers()
	}
	c.body.stream = ctx.RequestBodyStream()
	c.body.unread.Store(c.request.length)
	c.tracked.AwaitBody()
}

func (c *conn) Header(name string) string {
	switch {
	case c.request.copied != nil:
		return c.request.copied.Get(name)
	case name == "Content-Type":
		return owned(c.request.header.ContentType())
	}
	return owned(c.request.header.Peek(name))
}

func (c *conn) HeaderValues(name string) []string {
	if c.request.copied != nil {
		return slices.Clone(c.request.copied.Values(name))
	}
	var values []string
	for _, value := range c.request.header.PeekAll(name) {
		values = append(values, owned(value))
	}
	return values
}

func (c *conn) Headers() http.Header {
	if c.request.copied != nil {
		return c.request.copied.Clone()
	}
	// All would rewrite the cookies; this gives the lines as they came.
	headers := http.Header{}
	for name, value := range c.request.header.AllInOrder() {
		headers.Add(string(name), owned(value))
	}
	delete(headers, "Transfer-Encoding")
	if host := c.request.header.Host(); len(host) > 0 {
		headers["Host"] = []string{string(host)}
	}
	return headers
}

func (c *conn) ContentLength() int64 { return c.request.length }
func (c *conn) Logger() *slog.Logger { return c.server.Config.Logger }

func (c *conn) Conn() web.Conn {
	if c.remote == "" {
		if addr := c.RemoteAddr(); addr != nil {
			c.remote = addr.String()
		}
	}
	info := web.Conn{RemoteAddr: c.remote, Proto: "HTTP/1.0", Draining: c.server.Draining()}
	if c.request.http11 {
		info.Proto = "HTTP/1.1"
	}
	if c.secure != nil {
		if c.tlsState == nil {
			state := c.secure.ConnectionState()
			c.tlsState = &state
		}
		info.TLS = c.tlsState
	}
	return info
}

// Context is one per connection, so that requests do not queue for the lock of
// the server's.
func (c *conn) Context() context.Context {
	if c.ctx == nil {
		c.ctx, c.cancel = context.WithCancel(c.server.Context())
	}
	return c.ctx
}

// owned copies text out of fasthttp's buffers, unless it is a common value.
func owned(text []byte) string {
	switch string(text) {
	case "application/json":
		return "application/json"
	case web.TypeJSON:
		return web.TypeJSON
	case "application/x-www-form-urlencoded":
		return "application/x-www-form-urlencoded"
	case "*/*":
		return "*/*"
	case "gzip":
		return "gzip"
	case "gzip, deflate":
		return "gzip, deflate"
	case "gzip, deflate, br":
		return "gzip, deflate, br"
	case "gzip, deflate, br, zstd":
		return "gzip, deflate, br, zstd"
	}
	return string(text)
}

func methodName(method []byte) string {
	switch string(method) {
	case http.MethodGet:
		return http.MethodGet
	case http.MethodPost:
		return http.MethodPost
	case http.MethodPut:
		return http.MethodPut
	case http.MethodPatch:
		return http.MethodPatch
	case http.MethodDelete:
		return http.MethodDelete
	case http.MethodHead:
		return http.MethodHead
	case http.MethodOptions:
		return http.MethodOptions
	}
	return string(method)
}
