package fast

import (
	"bufio"
	"strconv"
	"sync"

	"github.com/valyala/fasthttp"

	"github.com/lamina-http/lamina/adapters/internal/takeover"
	"github.com/lamina-http/lamina/web"
)

// sendDirectly writes a stream or a take-over to the connection itself, and has
// fasthttp's own reply dropped. fasthttp's body streams cannot flush a reply of
// known length, choose a status as they go, or serve an HTTP/1.0 client.
func (c *conn) sendDirectly(response *fasthttp.Response, reply *web.Reply, method string) {
	out := &directWriter{conn: c, header: &response.Header, close: reply.Close, buffer: writers.Get().(*bufio.Writer)}
	out.buffer.Reset(c.wire)
	stopWatching := func() {}
	if c.body.unread.Load() == 0 {
		stopWatching = c.watch(reply.Cancel)
	}
	var result web.Result
	if reply.Form == web.FormTakeOver {
		result = takeover.Run(reply, method, out)
	} else {
		result = out.stream(reply)
	}
	stopWatching()

	// The end is marked first, so that clean-up does not keep the client waiting.
	if result.Err == nil && out.chunked {
		_, result.Err = out.buffer.WriteString("0\r\n\r\n")
	}
	if err := out.Flush(); result.Err == nil {
		result.Err = err
	}
	out.buffer.Reset(nil)
	writers.Put(out.buffer)
	reply.End(result)

	c.muted = true
	if result.Err != nil {
		response.SetConnectionClose()
	}
}

var writers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 8<<10) }}

type directWriter struct {
	conn    *conn
	header  *fasthttp.ResponseHeader
	buffer  *bufio.Writer
	close   bool
	chunked bool
}

func (w *directWriter) stream(reply *web.Reply) web.Result {
	result := web.Result{Status: reply.Status}
	setHead(w.header, reply.Status, reply.ContentType, nil)
	result.Err = w.WriteHead(takeover.Head{Status: reply.Status, Header: reply.Header, Length: reply.Length, HasBody: true})
	if result.Err == nil {
		result.Err = w.Flush()
	}
	if result.Err == nil {
		result.Bytes, result.Err = reply.WriteStream(w)
	}
	return result
}

func (w *directWriter) WriteHead(head takeover.Head) error {
	setHead(w.header, head.Status, "", head.Header)
	http11, closing := w.conn.request.http11, w.conn.mustClose(w.close || head.Close)
	switch {
	case head.Length >= 0:
		w.header.SetContentLength(int(head.Length))
	case head.HasBody && http11:
		w.header.SetContentLength(-1)
		w.chunked = true
	case head.HasBody:
		closing = true // only the end of the connection can end the body
	}
	if closing {
		w.header.SetConnectionClose()
	} else if !http11 {
		w.header.Set("Connection", "keep-alive")
	}
	return w.header.Write(w.buffer)
}

func (w *directWriter) Write(p []byte) (int, error) {
	if !w.chunked || len(p) == 0 {
		return w.buffer.Write(p)
	}
	// A bufio.Writer remembers its first error, so the last call reports it.
	_, _ = w.buffer.Write(append(strconv.AppendInt(w.buffer.AvailableBuffer(), int64(len(p)), 16), '\r', '\n'))
	n, _ := w.buffer.Write(p)
	_, err := w.buffer.WriteString("\r\n")
	return n, err
}

func (w *directWriter) Flush() error { return w.buffer.Flush() }
