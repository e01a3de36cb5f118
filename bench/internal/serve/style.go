package serve

import (
	"context"
	"net"

	"github.com/lamina-http/lamina/adapters/fast"
	"github.com/lamina-http/lamina/adapters/nethttp"
	"github.com/lamina-http/lamina/servers/examples"
	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/web"
)

func runStyle(ctx context.Context, s Settings, options model.Options, announce func(net.Addr)) error {
	handler, err := examples.New(s.Style, options)
	if err != nil {
		return err
	}
	opts := []web.ServeOption{web.WithOnListen(announce)}
	if s.Engine == NetHTTP {
		return nethttp.Serve(ctx, s.Addr, handler, opts...)
	}
	if s.Portable {
		opts = append(opts, fast.WithPortableConn())
	}
	return fast.Serve(ctx, s.Addr, handler, opts...)
}
