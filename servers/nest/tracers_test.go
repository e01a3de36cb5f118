package nest_test

import (
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
)

// These types name the tracers below, each of which leaves its mark in a header.
type (
	app        struct{}
	module     struct{}
	imported   struct{}
	controller struct{}
	route      struct{}
	first      struct{}
	second     struct{}
	last       struct{}
)

func mark(request web.Carrier, step string) { request.Exchange().AddHeader("X-Trace", step) }

func tracedMiddleware(name string) web.Middleware {
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			mark(x, "middleware "+name)
			return next.Serve(x)
		})
	}
}

type tracedGuard[Name any] struct{}

func (tracedGuard[Name]) CanActivate(c nest.ExecutionContext) (bool, error) {
	mark(c, "guard "+nameOf[Name]())
	return true, nil
}

type refusingGuard struct{}

func (refusingGuard) CanActivate(c nest.ExecutionContext) (bool, error) {
	mark(c, "guard refusing")
	return false, nil
}

type tracedInterceptor[Name any] struct{}

func (tracedInterceptor[Name]) Intercept(c nest.ExecutionContext) error {
	mark(c, "before "+nameOf[Name]())
	if err := c.Next(); err != nil {
		mark(c, "failed "+nameOf[Name]())
		return err
	}
	mark(c, "after "+nameOf[Name]())
	return nil
}

type tracedPipe[Name any] struct{}

func (tracedPipe[Name]) Transform(c nest.ExecutionContext, body schema.Value) (schema.Value, error) {
	mark(c, "pipe "+nameOf[Name]())
	return body, nil
}

type tracedFilter[Name any, E error] struct{}

func (tracedFilter[Name, E]) Catch(_ E, c nest.ExecutionContext) error {
	mark(c, "filter "+nameOf[Name]())
	return c.JSON(c.Exchange().Status(), map[string]string{"caughtBy": nameOf[Name]()})
}

// traced returns a guard, an interceptor and a pipe, then the other options.
func traced[Name any](others ...nest.Option) []nest.Option {
	return append([]nest.Option{
		nest.UseGuard[tracedGuard[Name]](), nest.UseInterceptor[tracedInterceptor[Name]](), nest.UsePipe[tracedPipe[Name]](),
	}, others...)
}
