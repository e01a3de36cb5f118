package nest

import (
	"errors"
	"net/http"
	"reflect"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/inject"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/web"
)

// Guard decides whether a request may reach its handler. False is answered with
// 403; return an error for another status.
type Guard interface {
	CanActivate(c ExecutionContext) (bool, error)
}

// Interceptor runs around the pipes and the handler, which it reaches through
// [ExecutionContext.Next]. It may replace their result or their error.
type Interceptor interface {
	Intercept(c ExecutionContext) error
}

// Pipe changes a parsed body before it is checked, and so can repair one. Routes
// with a pipe read their body in two passes, not one.
type Pipe interface {
	Transform(c ExecutionContext, body schema.Value) (schema.Value, error)
}

// InputPipe changes or refuses a handler's whole input after it has been checked.
type InputPipe[In any] interface {
	TransformInput(c ExecutionContext, in In) (In, error)
}

// Filter answers the errors that have an E in their chain, usually through
// [ExecutionContext.JSON]. The status starts as the error's. If it returns an
// error or does not reply, the default answer is sent.
type Filter[E error] interface {
	Catch(err E, c ExecutionContext) error
}

// Middleware is middleware that has dependencies. It calls next.Serve to go on.
type Middleware interface {
	Use(x *web.Exchange, next web.Handler) error
}

type role int

const (
	middlewareRole role = iota
	guardRole
	interceptorRole
	pipeRole
	inputPipeRole
	filterRole
	roleCount
)

// enhancer is anything that a request passes on its way to a handler.
type enhancer struct {
	role role
	typ  reflect.Type
	site setup.Site

	plain  web.Middleware // in place of typ
	prefix string
	last   bool         // a mount, which goes after all middleware
	input  reflect.Type // of an input pipe
	fits   func(err error) bool
	catch  func(filter any, err error, c ExecutionContext) error

	node  *inject.Node
	fixed any // the instance, unless it is made for each request
}

func (e *enhancer) instance(x *web.Exchange) (any, error) {
	if e.fixed != nil {
		return e.fixed, nil
	}
	return e.node.For(x)
}

func use(name string, levels level, enhancers ...enhancer) Option {
	site := setup.Here()
	return newOption(name, levels, func(d *declaration) {
		for _, e := range enhancers {
			e.site = site
			d.enhancers = append(d.enhancers, e)
		}
	})
}

// UseGuard runs the guard G. Guards, interceptors and pipes run in the order
// app, controller, route. Each must be a provider that its module sees, unless it
// is a struct without fields.
func UseGuard[G Guard]() Option {
	return use("UseGuard", anyLevel, enhancer{role: guardRole, typ: reflect.TypeFor[G]()})
}

// UseInterceptor runs the interceptor I. See [UseGuard].
func UseInterceptor[I Interceptor]() Option {
	return use("UseInterceptor", anyLevel, enhancer{role: interceptorRole, typ: reflect.TypeFor[I]()})
}

// UsePipe runs the pipe P on routes that read a body. See [UseGuard].
func UsePipe[P Pipe]() Option {
	return use("UsePipe", anyLevel, enhancer{role: pipeRole, typ: reflect.TypeFor[P]()})
}

// UseInputPipe runs the pipe P on the routes whose input is an In, which
// follows from P's method. See [UseGuard].
func UseInputPipe[P InputPipe[In], In any]() Option {
	return use("UseInputPipe", anyLevel, enhancer{role: inputPipeRole, typ: reflect.TypeFor[P](), input: reflect.TypeFor[In]()})
}

// UseFilter lets the filter F answer errors of type E, which follows from F's
// method. Filters are asked in the order route, controller, app, and within each
// the last first; the first that fits answers.
func UseFilter[F Filter[E], E error]() Option {
	return use("UseFilter", anyLevel, enhancer{
		role: filterRole,
		typ:  reflect.TypeFor[F](),
		fits: func(err error) bool { _, ok := errors.AsType[E](err); return ok },
		catch: func(filter any, err error, c ExecutionContext) error {
			caught, _ := errors.AsType[E](err)
			return filter.(F).Catch(caught, c)
		},
	})
}

// UseMiddleware runs shared middleware before the guards. The app's runs for
// every request. That of a controller or a route runs for its routes and for
// CORS preflights to them.
func UseMiddleware(middleware ...web.Middleware) Option {
	return use("UseMiddleware", anyLevel, plainMiddleware("", middleware)...)
}

// UseMiddlewareAt runs shared middleware for the app's requests at or below
// prefix, which the global prefix is not added to.
func UseMiddlewareAt(prefix string, middleware ...web.Middleware) Option {
	return use("UseMiddlewareAt", appLevel, plainMiddleware(prefix, middleware)...)
}

// UseMiddlewareOf is like [UseMiddleware] for the provider M.
func UseMiddlewareOf[M Middleware]() Option {
	return use("UseMiddlewareOf", anyLevel, enhancer{role: middlewareRole, typ: reflect.TypeFor[M]()})
}

// Mount lets a standard handler answer at and below prefix, after the app's
// middleware. No guard applies to it. It sees the whole
// path; see [web.Exchange.TakeOver].
func Mount(prefix string, h http.Handler) Option {
	return use("Mount", appLevel, enhancer{role: middlewareRole, prefix: prefix, last: true,
		plain: func(web.Handler) web.Handler { return web.Mount(h) }})
}

func plainMiddleware(prefix string, middleware []web.Middleware) (enhancers []enhancer) {
	for _, m := range middleware {
		enhancers = append(enhancers, enhancer{role: middlewareRole, plain: m, prefix: prefix})
	}
	return enhancers
}

func (e *enhancer) middleware(next web.Handler) web.Handler {
	if e.plain != nil {
		return e.plain(next)
	}
	return web.HandlerFunc(func(x *web.Exchange) error {
		m, err := e.instance(x)
		if err != nil {
			return err
		}
		return m.(Middleware).Use(x, next)
	})
}
