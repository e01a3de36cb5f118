package bare

import (
	"bytes"
	"context"
	"net"
	"net/http"

	"github.com/valyala/fasthttp"

	"github.com/lamina-http/lamina/servers/examples/model"
)

// ServeFast runs [FastHandler] on listener until ctx ends, and then drains.
func ServeFast(ctx context.Context, listener net.Listener, o model.Options) error {
	defer listener.Close() // Shutdown misses a Serve that has not begun.
	server := &fasthttp.Server{
		Handler:               FastHandler(o),
		MaxRequestBodySize:    maxBodyBytes,
		NoDefaultServerHeader: true,
		CloseOnShutdown:       true,
	}
	return serveUntil(ctx, func() error { return server.Serve(listener) }, server.ShutdownWithContext)
}

// FastHandler is the bench app for fasthttp. Of the options it reads Engine and Users.
func FastHandler(o model.Options) fasthttp.RequestHandler {
	return func(c *fasthttp.RequestCtx) {
		status, body := routeFast(c, &o).encode()
		c.SetStatusCode(status)
		c.SetContentType(jsonType)
		c.Response.SetBodyRaw(body)
	}
}

func routeFast(c *fasthttp.RequestCtx, o *model.Options) answer {
	path := c.Path()
	switch {
	case c.IsGet():
		switch string(path) {
		case "/json":
			return ok(model.Greeting{Hello: "world"})
		case "/list":
			return ok(model.SampleUsers())
		case "/__whoami":
			return ok(o.Identity(Name))
		case "/db/list":
			if o.Users != nil {
				return fromDatabase(o.Users.List(context.Background()))
			}
		}
		slash := bytes.LastIndexByte(path, '/') + 1
		if id := path[slash:]; len(id) > 0 {
			switch string(path[:slash]) {
			case "/users/":
				return ok(model.Ref{ID: string(id)})
			case "/search/":
				return ok(model.Search{ID: string(id), Q: string(c.QueryArgs().Peek("q"))})
			case "/static/":
				return ok(model.SampleUser())
			case "/db/users/":
				if o.Users != nil {
					return userByID(context.Background(), o.Users, string(id))
				}
			}
		}
	case c.IsPost():
		switch string(path) {
		case "/echo":
			return echo(c.PostBody())
		case "/validate":
			return validate(c.PostBody())
		case "/query":
			return query(c.PostBody())
		}
	}
	return refuse(http.StatusNotFound, "not found")
}
