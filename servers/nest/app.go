package nest

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/inject"
	"github.com/lamina-http/lamina/servers/internal/platform"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/web"
)

// Platform is an app of the Express or the Fastify style.
type Platform interface {
	Host() platform.Host
}

// App is a module whose providers have been made, on a platform.
type App struct {
	host      platform.Host
	graph     *inject.Graph
	instances []any // each after what it needs
	inputs    *bind.Compiler
	replies   *reply.Compiler
	anyReply  *reply.JSON[any]
	global    *endpoint // for requests without a route
	endpoints []*endpoint
	// preflights finds the middleware of the route that a preflight asks about.
	preflights *router.Tree[web.Handler]
	build      func() (web.Handler, error)
}

// maxFaults is how many broken rules one reply lists, as Nest's clients expect several.
const maxFaults = 20

// New makes the providers and controllers of root and of all that it imports,
// and adds their routes to the platform. The options apply to the whole app. It
// returns every mistake that it finds, and calls no constructor if there is one.
func New(root *Module, on Platform, options ...Option) (*App, error) {
	if root == nil || on == nil {
		return nil, fmt.Errorf("%s: nest.New needs a module and a platform, such as fastify.New()", setup.Here())
	}
	a := &App{host: on.Host()}
	rules := a.host.Rules()
	rules.Parser = append([]bodyparse.Option{bodyparse.WithMaxErrors(maxFaults)}, rules.Parser...)
	a.inputs, a.replies = bind.NewCompiler(rules), &reply.Compiler{Codec: rules.Codec}
	a.anyReply = a.replies.Any()

	s := &scanner{app: a, modules: map[*Module]*inject.Module{}}
	if s.scan(root, options); s.mistakes.Err() != nil {
		return nil, s.mistakes.Err()
	}
	var err error
	if a.instances, err = a.graph.Instantiate(); err != nil {
		return nil, err
	}
	for _, e := range s.injected {
		if !e.node.PerRequest() {
			if e.fixed = e.node.Instance(); e.fixed == nil {
				return nil, fmt.Errorf("%s: the provider of %s returned nil; return a value or an error", e.site, e.typ)
			}
		}
	}
	a.register()
	a.build = sync.OnceValues(func() (web.Handler, error) {
		h, err := a.host.Build()
		if err != nil {
			return nil, err
		}
		return &server{Handler: h, Allocator: h.(web.Allocator), instances: a.instances}, nil
	})
	return a, nil
}

func (a *App) register() {
	a.host.Fallbacks(web.HandlerFunc(a.notFound), a.global.fail)
	for _, mounts := range []bool{false, true} {
		for _, m := range a.global.enhancers[middlewareRole] {
			if m.last == mounts {
				a.host.Use(m.site, m.prefix, m.middleware)
			}
		}
	}
	for _, e := range a.endpoints {
		middleware := e.enhancers[middlewareRole][len(a.global.enhancers[middlewareRole]):]
		a.host.Route(e.route.site, e.route.method, e.pattern, a.fold(middleware, e))
		if len(middleware) == 0 {
			continue
		}
		if a.preflights == nil {
			a.preflights = router.New[web.Handler](router.WithDuplicates(), router.WithIgnoreCase(), router.WithIgnoreTrailingSlash())
		}
		// The platform reports a pattern that cannot be added.
		_ = a.preflights.Add(e.route.method, e.translated, a.fold(middleware, web.HandlerFunc(a.cannot)))
	}
}

// fold wraps h in middleware, each of which finds a finished reply when its next
// handler returns. Their own errors meet only the app's filters, as in Nest.
func (a *App) fold(middleware []*enhancer, h web.Handler) web.Handler {
	for _, m := range slices.Backward(middleware) {
		next := h
		h = m.middleware(web.HandlerFunc(func(x *web.Exchange) error {
			if err := serve(next, x); err != nil {
				a.global.fail(x, err)
			}
			return nil
		}))
	}
	return h
}

func serve(h web.Handler, x *web.Exchange) (err error) {
	defer web.Recover(&err)
	return h.Serve(x)
}

// Build returns a handler for any adapter, or the platform's set-up errors, such
// as a conflict between routes.
func (a *App) Build() (web.Handler, error) { return a.build() }

// Resolve returns the app's singleton provider or controller of type T, exported or not.
func Resolve[T any](app *App) (value T, err error) {
	instance, err := app.graph.Singleton(reflect.TypeFor[T]())
	if err != nil {
		return value, errors.New("nest: " + err.Error())
	}
	value, _ = instance.(T) // fails only for a nil interface value
	return value, nil
}
