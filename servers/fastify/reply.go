package fastify

import (
	"iter"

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

// Header sets a header.
func (r *Reply) Header(name, value string) *Reply {
	r.x.SetHeader(name, value)
	return r
}

// GetHeader returns a header that has been set, or "".
func (r *Reply) GetHeader(name string) string { return r.x.ReplyHeader(name) }

// Type sets the Content-Type.
func (r *Reply) Type(contentType string) *Reply { return r.Header("Content-Type", contentType) }

// Send replies with v: a string as text, a []byte as binary, nil as no body, and
// anything else as JSON, through the preSerialization hooks and the response
// schema for the status.
func (r *Reply) Send(v any) error {
	if sent, err := reply.SendPlain(r.x, v); sent {
		return err
	}
	req := (*Request)(r)
	if len(r.endpoint.hooks.stages[preSerialization]) > 0 {
		final, err := req.preSerialize(&slot[any]{v})
		if err != nil {
			return err
		}
		v = final.get()
	}
	return req.encode(v)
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

// Lines replies with NDJSON, sending each value as it is yielded. An error
// breaks the connection.
func Lines[T any](r *Reply, values iter.Seq2[T, error]) error {
	return reply.Lines(r.endpoint.server.replies, r.x, values)
}

// Payload returns the value about to be written, in a preSerialization hook.
func (r *Reply) Payload() any {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p, ok := r.subject.(payload); ok {
		return p.get()
	}
	return nil
}

// SetPayload replaces the value about to be written, in a preSerialization hook.
func (r *Reply) SetPayload(v any) error {
	return (*Request)(r).replaceSubject(preSerialization, &slot[any]{v})
}

// Body returns a copy of the finished body, or nil if it is a stream.
func (r *Reply) Body() []byte { return reply.Copy(r.x) }

// SetBody replaces the finished body and keeps its type, as an onSend hook would.
func (r *Reply) SetBody(body []byte) error { return r.x.Send(r.x.ReplyHeader("Content-Type"), body) }
