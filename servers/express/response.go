package express

import (
	"cmp"
	"html"
	"iter"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/lamina-http/lamina/servers/internal/escape"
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

// Set sets a header. A Content-Type for text or JSON gets a charset.
func (r *Response) Set(name, value string) *Response {
	if strings.EqualFold(name, "Content-Type") {
		r.typed.Store(true)
		if strings.HasPrefix(value, "text/") || essence(value) == "application/json" {
			value = withCharset(value)
		}
	}
	r.x.SetHeader(name, value)
	return r
}

// Append adds a line to a header.
func (r *Response) Append(name, value string) *Response {
	r.x.AddHeader(name, value)
	return r
}

// Vary adds a name to the Vary header, unless it is there already.
func (r *Response) Vary(name string) *Response {
	r.x.Vary(name)
	return r
}

// Get returns a header that has been set, or "".
func (r *Response) Get(name string) string { return r.x.ReplyHeader(name) }

// Type sets the Content-Type from a media type or a file extension such as "json".
func (r *Response) Type(name string) *Response {
	return r.Set("Content-Type", cmp.Or(mediaType(name), typeBinary))
}

// Cookie sets a cookie, percent-encoding its value. Its path defaults to "/".
func (r *Response) Cookie(cookie http.Cookie) *Response {
	r.x.SetCookie(escape.Cookie(cookie))
	return r
}

// ClearCookie tells the client to drop the cookie with that name, path and domain.
func (r *Response) ClearCookie(cookie http.Cookie) *Response {
	cookie.Value, cookie.MaxAge, cookie.Expires = "", 0, time.Unix(0, 0)
	return r.Cookie(cookie)
}

// JSON replies with v. Its type's encoder is compiled on first use.
func (r *Response) JSON(v any) error { return r.sentText(r.server.replies.Send(r.x, web.TypeJSON, v)) }

// Send replies with a string, which as in Express is HTML unless a type has
// been set. For users' text use [Response.Text].
func (r *Response) Send(page string) error { return r.sentText(r.x.SendString(web.TypeHTML, page)) }

// Text replies with plain text.
func (r *Response) Text(text string) error { return r.sentText(r.x.SendString(web.TypeText, text)) }

// SendBytes replies with a copy of data, as application/octet-stream unless a type has been set.
func (r *Response) SendBytes(data []byte) error { return r.sent(r.x.Send(typeBinary, data)) }

// SendStatus replies with a status and its text.
func (r *Response) SendStatus(status int) error {
	text := strconv.Itoa(status)
	if http.StatusText(status) != "" {
		text = reply.StatusText(status)
	}
	return r.Status(status).Type(web.TypeText).Text(text)
}

// End replies without a body.
func (r *Response) End() error {
	r.untag()
	return r.x.Send("", nil)
}

// Redirect replies with status 302, or with the redirect status that has been set.
func (r *Response) Redirect(location string) error {
	r.untag()
	status := reply.RedirectStatus(r.x)
	location = escape.URL(location)
	if err := r.x.Redirect(status, location); err != nil {
		return err
	}
	r.x.Vary("Accept")
	r.x.DeleteHeader("Content-Type")
	text := http.StatusText(status) + ". Redirecting to "
	switch (*Request)(r).Accepts("text", "html") {
	case "text":
		return r.x.SendString(web.TypeText, text+location)
	case "html":
		head := "<!DOCTYPE html><head><title>" + http.StatusText(status) + "</title></head>"
		return r.x.SendString(web.TypeHTML, head+"<body><p>"+text+html.EscapeString(location)+"</p></body>")
	}
	return nil
}

// Stream replies with what write writes once the handlers have returned.
// See [web.Exchange.Stream], and package sse for server-sent events.
func (r *Response) Stream(contentType string, write web.StreamFunc) error {
	r.untag()
	return r.x.Stream(contentType, write)
}

// Lines replies with NDJSON, sending each value as it is yielded. An error
// breaks the connection.
func Lines[T any](res *Response, values iter.Seq2[T, error]) error {
	res.untag()
	return reply.Lines(res.server.replies, res.x, values)
}

func (r *Response) sentText(err error) error {
	if err == nil && r.typed.Load() {
		if chosen := r.Get("Content-Type"); chosen != "" {
			r.x.SetHeader("Content-Type", withCharset(chosen))
		}
	}
	return r.sent(err)
}

func (r *Response) sent(err error) error {
	if err == nil {
		r.tag()
	}
	return err
}
