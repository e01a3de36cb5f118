package express

import (
	"html"
	"iter"
	"net/http"
	"strconv"
	"time"

	"github.com/lamina-http/lamina/internal/etag"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

// Response is the reply to a request. It is sent when the outermost handler
// returns, so middleware can still change it after [Request.Next].
type Response Request

// Exchange returns the request as the seam and shared middleware see it.
func (r *Response) Exchange() *web.Exchange { return r.x }

// Status sets the status.
func (r *Response) Status(status int) *Response {
	r.x.SetStatus(status)
	return r
}

// StatusCode returns the status.
func (r *Response) StatusCode() int { return r.x.Status() }

// Set sets a header.
func (r *Response) Set(name, value string) *Response {
	r.x.SetHeader(name, value)
	return r
}

// Append adds a line to a header.
func (r *Response) Append(name, value string) *Response {
	r.x.AddHeader(name, value)
	return r
}

// Get returns a header that has been set, or "".
func (r *Response) Get(name string) string { return r.x.ReplyHeader(name) }

// Type sets the Content-Type from a media type or a file extension such as "json".
func (r *Response) Type(name string) *Response {
	return r.Set("Content-Type", withCharset(mediaType(name)))
}

// Cookie sets a cookie, percent-encoding its value. Its path defaults to "/".
func (r *Response) Cookie(cookie http.Cookie) *Response {
	cookie.Value = encodeComponent(cookie.Value)
	if cookie.Path == "" {
		cookie.Path = "/"
	}
	r.x.SetCookie(&cookie)
	return r
}

// ClearCookie tells the client to drop the cookie with that name, path and domain.
func (r *Response) ClearCookie(cookie http.Cookie) *Response {
	cookie.Value, cookie.MaxAge, cookie.Expires = "", 0, time.Unix(0, 0)
	return r.Cookie(cookie)
}

// JSON replies with v. Its type's encoder is compiled on first use.
func (r *Response) JSON(v any) error { return r.sent(r.server.replies.Send(r.x, web.TypeJSON, v)) }

// Send replies with a string, which as in Express is HTML unless a type has
// been set. For users' text use [Response.Text].
func (r *Response) Send(page string) error { return r.sent(r.x.SendString(web.TypeHTML, page)) }

// Text replies with plain text.
func (r *Response) Text(text string) error { return r.sent(r.x.SendString(web.TypeText, text)) }

// SendBytes replies with a copy of data, as application/octet-stream unless a type has been set.
func (r *Response) SendBytes(data []byte) error { return r.sent(r.x.Send(typeBinary, data)) }

// SendStatus replies with a status and its text.
func (r *Response) SendStatus(status int) error {
	text := http.StatusText(status)
	if text == "" {
		text = strconv.Itoa(status)
	}
	return r.Status(status).Text(text)
}

// End replies without a body.
func (r *Response) End() error { return r.x.Send("", nil) }

// Redirect replies with status 302, or with the redirect status that has been set.
func (r *Response) Redirect(location string) error {
	status := reply.RedirectStatus(r.x)
	location = encodeURL(location)
	if err := r.x.Redirect(status, location); err != nil {
		return err
	}
	r.x.Vary("Accept")
	text := http.StatusText(status) + ". Redirecting to "
	switch (*Request)(r).Accepts("text", "html") {
	case "text":
		return r.x.SendString(web.TypeText, text+location)
	case "html":
		return r.x.SendString(web.TypeHTML, "<p>"+text+html.EscapeString(location)+"</p>")
	}
	return nil
}

// Stream replies with what write writes once the handlers have returned.
// See [web.Exchange.Stream], and package sse for server-sent events.
func (r *Response) Stream(contentType string, write web.StreamFunc) error {
	return r.x.Stream(contentType, write)
}

// Lines replies with NDJSON, sending each value as it is yielded. An error
// breaks the connection.
func Lines[T any](res *Response, values iter.Seq2[T, error]) error {
	return reply.Lines(res.server.replies, res.x, values)
}

func (r *Response) sent(err error) error {
	if err == nil {
		r.tag()
	}
	return err
}

// tag does what Express does to every body that it sends.
func (r *Response) tag() {
	// A tag of our own is out of date once middleware has replaced the body.
	if r.server.etag {
		r.mu.Lock()
		previous := r.etag
		r.mu.Unlock()
		if current := r.x.ReplyHeader("ETag"); current == "" || current == previous {
			r.x.ViewReply(r.setTag)
		}
	}
	if etag.Fresh(r.x) {
		r.x.SetStatus(http.StatusNotModified)
	}
}

func (r *Response) setTag(body []byte) {
	tag := etag.Weak(body)
	r.x.SetHeader("ETag", tag)
	r.mu.Lock()
	r.etag = tag
	r.mu.Unlock()
}
