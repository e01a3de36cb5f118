package fastify

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/servers/internal/syntax"
	"github.com/lamina-http/lamina/web"
)

// server is a built application.
type server struct {
	shared    *shared
	routes    *router.Tree[*endpoint]
	notFound  *router.Tree[*endpoint]
	unmatched *endpoint // the root's 404
	refused   *endpoint // for paths that the router cannot read
	replies   *reply.JSON[any]
	lastID    atomic.Uint64
}

// endpoint is a route with everything folded in.
type endpoint struct {
	server        *server
	route         *Route
	pattern       string // in the router's syntax
	hooks         hookSet
	errorHandlers []ErrorHandler
	chain         web.Handler
	parsers       map[string]Parser
	responses     []response
	handle        func(*Request) error
}

type builder struct {
	*server
	replies    *reply.Compiler
	routing    []router.Option
	scopes     map[*App]*compiledScope
	middleware []web.Middleware // by addition
	added      map[*router.Tree[*endpoint]][]*Route
	mistakes   setup.Errors
}

// Build freezes the whole application and returns a handler for any adapter, or
// every mistake made in setting it up.
func (a *App) Build() (web.Handler, error) {
	s, err := a.shared.build()
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (sh *shared) build() (*server, error) {
	sh.mistakes.Freeze()
	b := &builder{
		replies: &reply.Compiler{Codec: sh.codec},
		routing: append(slices.Clip(sh.routing), router.WithEmptyParams()),
		scopes:  map[*App]*compiledScope{},
		added:   map[*router.Tree[*endpoint]][]*Route{},
	}
	b.server = &server{
		shared:   sh,
		routes:   router.New[*endpoint](append(slices.Clip(b.routing), router.WithMaxParamBytes(sh.maxParamBytes))...),
		notFound: router.New[*endpoint](b.routing...),
		replies:  b.replies.Any(),
	}
	for _, add := range sh.additions {
		scoped, err := b.onlyBelow(add.prefix, add.middleware)
		if err != nil {
			b.mistakes.Addf(add.site, "%w", err)
		}
		b.middleware = append(b.middleware, scoped)
	}
	b.addRoutes()
	b.addFallbacks()
	return b.server, errors.Join(sh.mistakes.Err(), b.mistakes.Err())
}

func (b *builder) addRoutes() {
	var gets []*endpoint
	for _, r := range b.shared.routes {
		e, err := b.endpoint(r, r.pattern)
		if err == nil {
			err = b.insert(b.routes, r.method, e.pattern, e)
		}
		if err != nil {
			b.mistakes.Addf(r.site, "%s %s: %w", r.method, r.pattern, err)
			continue
		}
		if r.alias != "" {
			// Like the HEAD routes below, this yields to a route that says the same.
			defer b.insertIfFree(r.method, strings.TrimSuffix(e.pattern, "/"), e)
		}
		if r.method == http.MethodGet {
			gets = append(gets, e)
		}
	}
	for _, e := range gets {
		b.insertIfFree(http.MethodHead, e.pattern, e)
		if e.route.alias != "" {
			defer b.insertIfFree(http.MethodHead, strings.TrimSuffix(e.pattern, "/"), e)
		}
	}
}

func (b *builder) insertIfFree(method, pattern string, e *endpoint) {
	_ = b.insert(b.routes, method, pattern, e) // the pattern is known to be sound, so this is a conflict
}

func (b *builder) insert(tree *router.Tree[*endpoint], method, pattern string, e *endpoint) error {
	add := tree.Add
	if e.route.prefix || tree == b.notFound {
		add = tree.AddPrefix
	}
	err := add(method, pattern, e)
	if conflict, ok := errors.AsType[*router.ConflictError](err); ok {
		return fmt.Errorf("%w; remove it, or the one added at %s", err, b.added[tree][conflict.RivalIndex].site)
	}
	if err == nil {
		b.added[tree] = append(b.added[tree], e.route)
	}
	return err
}

func (b *builder) addFallbacks() {
	root := b.shared.root
	// Neither of these has a pattern or a schema that could be wrong.
	b.unmatched, _ = b.endpoint(root.notFoundRoute(setup.Site{}, defaultNotFound), "/")
	b.refused, _ = b.endpoint(root.notFoundRoute(setup.Site{}, b.refusePath), "/")
	b.refused.hooks, b.refused.errorHandlers = hookSet{}, nil
	for _, r := range b.shared.notFound {
		prefix := "/" + strings.Trim(r.scope.prefix, "/")
		e, err := b.endpoint(r, prefix)
		if err == nil {
			err = b.insert(b.notFound, router.AnyMethod, e.pattern, e)
		}
		if err != nil {
			b.mistakes.Addf(r.site, "the not-found handler for %s: %w", prefix, err)
		} else if prefix == "/" {
			b.unmatched = e
		}
	}
}

func (s *server) refusePath(req *Request) error {
	_, err := s.routes.Find(req.x.Method(), req.x.Path(), nil)
	return bind.PathError(err)
}

func (b *builder) endpoint(r *Route, pattern string) (e *endpoint, err error) {
	scope := b.scope(r.scope)
	e = &endpoint{server: b.server, route: r, hooks: scope.hooks.then(r.options.hooks),
		errorHandlers: scope.errorHandlers, chain: scope.chain, parsers: scope.parsers}
	if err := r.options.check(); err != nil {
		return nil, err
	}
	if r.options.onError != nil {
		e.errorHandlers = append([]ErrorHandler{r.options.onError}, e.errorHandlers...)
	}
	if len(r.options.middleware) > 0 {
		e.chain = fold(slices.Concat(scope.middleware, r.options.middleware))
	}
	if e.pattern, err = syntax.Fastify(pattern); err != nil {
		return nil, err
	}
	if e.responses, err = compileResponses(scope, r.options.responses); err != nil {
		return nil, err
	}
	return e, r.compile(scope, e)
}

func (o *routeOptions) check() error {
	isNil := slices.ContainsFunc(o.middleware, func(m web.Middleware) bool { return m == nil }) ||
		slices.ContainsFunc(o.hooks.onError, func(h ErrorHook) bool { return h == nil }) ||
		slices.ContainsFunc(slices.Concat(o.hooks.stages[:]...), func(h Hook) bool { return h == nil })
	switch {
	case isNil:
		return errors.New("a hook or middleware is nil; pass a function")
	case o.status != 0 && (o.status < 200 || o.status > 599):
		return fmt.Errorf("%d is not a final HTTP status; use one from 200 to 599", o.status)
	}
	return nil
}
