package serve

import (
	"context"
	"errors"
	"net"

	"github.com/lamina-http/lamina/adapters/fast"
	"github.com/lamina-http/lamina/adapters/nethttp"
	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/web"
)

func runStyle(ctx context.Context, s Settings, options model.Options, announce func(net.Addr)) error {
	handler, err := newExample(s.Style, options)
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

func newExample(style string, _ model.Options) (web.Handler, error) {
	return nil, errors.New("this build has no example of the " + style + " style")
}
