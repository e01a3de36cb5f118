package hono

import (
	"context"
	"iter"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/escape"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/sse"
)

const (
	typeJSON = "application/json"
	typeText = "text/plain; charset=UTF-8"
	typeHTML = "text/html; charset=UTF-8"
)

// Context is one request and its reply. It is safe to keep, and to use from
// other goroutines. For typed variables, use it with a [web.Key].
type Context struct {
	// Req reads the request.
	Req Request
	// Res reads the reply, after [Context.Next].
	Res Response

	x      *web.Exchange
	server *server

	mu       sync.Mutex
	params   router.Params
	layer    *layer
	valid    *validated
	position int32 // in the stack, after layer
	step     int32 // among the layer's handlers
	running  int32 // the depth of the handler that is running
	reached  int32 // the depth of the innermost handler so far

	inNotFound atomic.Bool
}

// Exchange returns the request as the seam and shared middleware see it.
func (c *Context) Exchange() *web.Exchange { return c.x }

// Context returns the request's context.
func (c *Context) Context() context.Context { return c.x.Context() }

// Err returns the error that an inner layer's reply was made from, or nil.
func (c *Context) Err() error { return c.x.Err() }

// Status sets the reply's status.
func (c *Context) Status(status int) *Context {
	c.x.SetStatus(status)
	return c
}

// Header sets a header of the reply.
func (c *Context) Header(name, value string) *Context {
	c.x.SetHeader(name, value)
	return c
}

// AppendHeader adds a line to a header of the reply.
func (c *Context) AppendHeader(name, value string) *Context {
	c.x.AddHeader(name, value)
	return c
}

// SetCookie sets a cookie, percent-encoding its value. Its path defaults to "/".
func (c *Context) SetCookie(cookie http.Cookie) *Context {
	c.x.SetCookie(escape.Cookie(cookie))
	return c
}

// DeleteCookie tells the client to drop the cookie with that name, path and domain.
func (c *Context) DeleteCookie(cookie http.Cookie) *Context {
	cookie.Value, cookie.MaxAge, cookie.Expires = "", -1, time.Time{}
	return c.SetCookie(cookie)
}

// JSON replies with v. Its type's encoder is compiled on first use.
func (c *Context) JSON(v any) error { return c.server.codecs.replies.Send(c.x, typeJSON, v) }

// Text replies with plain text.
func (c *Context) Text(text string) error { return c.x.SendString(typeText, text) }

// HTML replies with a page, as it is: escape users' text first.
func (c *Context) HTML(page string) error { return c.x.SendString(typeHTML, page) }

// Body replies with a copy of data.
func (c *Context) Body(contentType string, data []byte) error { return c.x.Send(contentType, data) }

// Empty replies with a status and no body.
func (c *Context) Empty(status int) error { return c.Status(status).Body("", nil) }

// Redirect replies with status 302, or with the redirect status that has been set.
func (c *Context) Redirect(location string) error {
	return c.x.Redirect(reply.RedirectStatus(c.x), location)
}

// Stream replies with what write writes once the handlers have returned.
// See [web.Exchange.Stream].
func (c *Context) Stream(contentType string, write web.StreamFunc) error {
	return c.x.Stream(contentType, write)
}

// StreamText is like [Context.Stream], for text that a browser should show as it arrives.
func (c *Context) StreamText(write web.StreamFunc) error {
	return c.Header("X-Content-Type-Options", "nosniff").Stream(typeText, write)
}

// StreamSSE replies with server-sent events. See [sse.Stream].
func (c *Context) StreamSSE(send func(ctx context.Context, w *sse.Writer) error, options ...sse.Option) error {
	return sse.Stream(c.x, send, options...)
}

// Lines replies with NDJSON, sending each value as it is yielded. An error
// breaks the connection.
func Lines[T any](c *Context, values iter.Seq2[T, error]) error {
	return reply.Lines(c.server.codecs.replies, c.x, values)
}

// Response reads the reply that inner layers have made.
type Response struct{ c *Context }

// Status returns the reply's status.
func (r Response) Status() int { return r.c.x.Status() }

// Header returns a header of the reply, or "".
func (r Response) Header(name string) string { return r.c.x.ReplyHeader(name) }

// Body returns a copy of the reply's body, or nil if it is a stream.
func (r Response) Body() []byte { return reply.Copy(r.c.x) }
