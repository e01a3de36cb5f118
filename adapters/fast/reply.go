package fast

import (
	"sync"

	"github.com/valyala/fasthttp"

	"github.com/lamina-http/lamina/web"
)

func (c *conn) handle(ctx *fasthttp.RequestCtx) {
	c.begin(ctx)
	header := &ctx.Request.Header
	method := methodName(header.Method())
	reply := web.Dispatch(c.server.Handler, c, method, string(header.RequestURI()))
	if reply.Form == web.FormBytes {
		reply.End(c.setReply(&ctx.Response, reply))
	} else {
		c.sendDirectly(&ctx.Response, reply, method)
	}
	c.request, c.body.stream = request{}, nil
}

// setReply leaves the reply for fasthttp to write once the handler returns.
func (c *conn) setReply(response *fasthttp.Response, reply *web.Reply) web.Result {
	setHead(&response.Header, reply.Status, reply.ContentType, reply.Header)
	if c.mustClose(reply.Close) {
		response.SetConnectionClose()
	} else {
		c.final = c.worker != nil && c.body.unread.Load() == 0
	}
	body := reply.Body
	if len(body) > 0 {
		response.SetBodyRaw(body)
		c.lent = buffers.Get().(*[]byte)
		*c.lent, reply.Body = body, *c.lent
	} else if reply.Length >= 0 {
		response.Header.SetContentLength(int(reply.Length))
	}
	return web.Result{Status: reply.Status, Bytes: int64(len(body))}
}

func setHead(header *fasthttp.ResponseHeader, status int, contentType string, fields []web.Field) {
	header.SetStatusCode(status)
	if contentType != "" {
		header.SetContentType(contentType)
	}
	for _, field := range fields {
		header.Add(field.Name, field.Value)
	}
}

// buffers holds the bodies that are swapped with those of replies. Keeping one
// on each connection would make idle ones dear.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (c *conn) returnBuffer() {
	const maxPooled = 256 << 10
	if c.lent == nil {
		return
	}
	if cap(*c.lent) <= maxPooled {
		buffers.Put(c.lent)
	}
	c.lent = nil
}
