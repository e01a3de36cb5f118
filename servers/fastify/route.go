package fastify

import (
	"net/http"
	"strings"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/web"
)

// Handler answers a request. In is a struct whose fields are tagged path, query,
// header or cookie, beside an optional field named Body; use struct{} for no
// input. Parameters are optional unless tagged required:"true", and a body is
// required unless it is a pointer.
//
// Out is written as JSON, except that a string is plain text, a []byte is binary
// and struct{} is no body. It is ignored if the handler has replied through
// [Request.Reply].
type Handler[In, Out any] func(req *Request, in In) (Out, error)

// Route is a route that is being added. See [App.OnRoute].
type Route struct {
	scope   *App
	site    setup.Site
	method  string
	pattern string
	// alias is the pattern without its slash, for the route "/" of a prefix.
	alias   string
	prefix  bool
	options routeOptions
	// compile makes the part of the lifecycle that knows the handler's types.
	compile func(*compiledScope, *endpoint) error
}

// Method returns the route's method, or "*" for all.
func (r *Route) Method() string { return r.method }

// Pattern returns the route's pattern with its prefix.
func (r *Route) Pattern() string { return r.pattern }

// Apply adds options to the route.
func (r *Route) Apply(options ...RouteOption) {
	if r.scope.open("Apply", true) {
		for _, option := range options {
			option(&r.options)
		}
	}
}

// Get adds a route for GET, which also answers HEAD.
func Get[In, Out any](app *App, pattern string, h Handler[In, Out], options ...RouteOption) {
	On(app, http.MethodGet, pattern, h, options...)
}

// Post adds a route for POST.
func Post[In, Out any](app *App, pattern string, h Handler[In, Out], options ...RouteOption) {
	On(app, http.MethodPost, pattern, h, options...)
}

// Put adds a route for PUT.
func Put[In, Out any](app *App, pattern string, h Handler[In, Out], options ...RouteOption) {
	On(app, http.MethodPut, pattern, h, options...)
}

// Patch adds a route for PATCH.
func Patch[In, Out any](app *App, pattern string, h Handler[In, Out], options ...RouteOption) {
	On(app, http.MethodPatch, pattern, h, options...)
}

// Delete adds a route for DELETE.
func Delete[In, Out any](app *App, pattern string, h Handler[In, Out], options ...RouteOption) {
	On(app, http.MethodDelete, pattern, h, options...)
}

// All adds a route for every method.
func All[In, Out any](app *App, pattern string, h Handler[In, Out], options ...RouteOption) {
	On(app, router.AnyMethod, pattern, h, options...)
}

// On adds a route for a method.
func On[In, Out any](app *App, method, pattern string, h Handler[In, Out], options ...RouteOption) {
	if app.open("adding "+pattern, h != nil) {
		app.addRoute(&Route{site: setup.Here(), method: method, compile: h.compile}, pattern, options)
	}
}

// Handle adds a route whose handler is written for all styles. It meets the
// scope's hooks, but has no input.
func (a *App) Handle(method, pattern string, h web.Handler, options ...RouteOption) {
	if a.open("adding "+pattern, h != nil) {
		a.addRoute(&Route{site: setup.Here(), method: method, compile: untyped(h)}, pattern, options)
	}
}

// Mount lets a standard handler answer at and below prefix, where no route is
// more specific. It sees the whole path; see [web.Exchange.TakeOver].
func (a *App) Mount(prefix string, h http.Handler, options ...RouteOption) {
	if a.open("mounting "+prefix, h != nil) {
		route := &Route{site: setup.Here(), method: router.AnyMethod, prefix: true, compile: untyped(web.Mount(h))}
		a.addRoute(route, strings.TrimSuffix(prefix, "/"), options)
	}
}

func (a *App) addRoute(r *Route, pattern string, options []RouteOption) {
	r.scope, r.method, r.pattern = a, strings.ToUpper(r.method), a.below(pattern)
	if r.pattern == "" {
		r.pattern = "/"
	}
	if pattern == "/" && a.prefix != "" && !strings.HasSuffix(a.prefix, "/") {
		r.alias = a.prefix
	}
	r.Apply(options...)
	for _, add := range a.shared.additions {
		if add.onRoute != nil && a.inherits(add.scope) {
			add.onRoute(r)
		}
	}
	a.shared.routes = append(a.shared.routes, r)
}

// SetNotFoundHandler answers the requests at or below the scope's prefix that
// match no route. The scope's hooks run, and the status starts as 404.
func (a *App) SetNotFoundHandler(h func(req *Request) error) {
	if a.open("SetNotFoundHandler", h != nil) {
		a.shared.notFound = append(a.shared.notFound, a.notFoundRoute(setup.Here(), h))
	}
}

func (a *App) notFoundRoute(site setup.Site, h func(*Request) error) *Route {
	handler := Handler[struct{}, struct{}](func(req *Request, _ struct{}) (struct{}, error) { return struct{}{}, h(req) })
	return &Route{scope: a, site: site, options: routeOptions{status: http.StatusNotFound}, compile: handler.compile}
}

func untyped(h web.Handler) func(*compiledScope, *endpoint) error {
	return Handler[struct{}, struct{}](func(req *Request, _ struct{}) (struct{}, error) { return struct{}{}, h.Serve(req.x) }).compile
}
