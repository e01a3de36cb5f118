package fastify

import (
	"iter"
	"strings"

	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

// Reply is the reply to a request. A handler needs it only for a status, headers
// or another body than the one that it returns.
type Reply Request

// Code sets the status.
func (r *Reply) Code(status int) *Reply {
	r.x.SetStatus(status)
	return r
}

// StatusCode returns the status.
func (r *Reply) StatusCode() int { return r.x.Status() }

// Header sets a header, or for Set-Cookie adds one.
func (r *Reply) Header(name, value string) *Reply {
	if strings.EqualFold(name, "Set-Cookie") {
		r.x.AddHeader(name, value)
	} else {
		r.x.SetHeader(name, value)
	}
	return r
}

// GetHeader returns a header that has been set, or "".
func (r *Reply) GetHeader(name string) string { return r.x.ReplyHeader(name) }

// Type sets the Content-Type. A JSON type without parameters gets its charset.
func (r *Reply) Type(contentType string) *Reply {
	if strings.HasSuffix(contentType, "/json") || strings.HasSuffix(contentType, "+json") {
		contentType += "; charset=utf-8"
	}
	return r.Header("Content-Type", contentType)
}

// Redirect replies with status 302, or with the redirect status that has been set.
func (r *Reply) Redirect(location string) error {
	return r.x.Redirect(reply.RedirectStatus(r.x), location)
}

// Stream replies with what write writes once the hooks have run.
// See [web.Exchange.Stream], and package sse for server-sent events.
func (r *Reply) Stream(contentType string, write web.StreamFunc) error {
	return r.x.Stream(contentType, write)
}

// Lines replies with NDJSON, sending each value as it is yielded. The response
// schema for the status describes one line. An error breaks the connection.
func Lines[T any](r *Reply, values iter.Seq2[T, error]) error {
	return reply.Lines((*Request)(r).encoder(), r.x, values)
}

// Body returns a copy of the finished body, or nil if it is a stream.
func (r *Reply) Body() []byte { return reply.Copy(r.x) }

// SetBody replaces the finished body and keeps its type, as an onSend hook would.
func (r *Reply) SetBody(body []byte) error { return r.x.Send(r.x.ReplyHeader("Content-Type"), body) }
