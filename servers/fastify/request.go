package fastify

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/web"
)

// Request is one request. It is safe to keep, and to use from other goroutines;
// once it has ended it shows no headers, and replying fails with [web.ErrEnded].
// To decorate it, use it with a [web.Key].
type Request struct {
	x        *web.Exchange
	endpoint *endpoint // fixed before any hook or handler runs

	mu              sync.Mutex
	params          router.Params
	subject         any     // what the hooks of the stage at work on
	payload         payload // what the preSerialization hooks work on, which may be within another stage
	id              uint64
	mount           int32
	callingNotFound atomic.Bool
	at              stage
	routed          bool
}

// Exchange returns the request as the seam and shared middleware see it.
func (r *Request) Exchange() *web.Exchange { return r.x }

// Context returns the request's context.
func (r *Request) Context() context.Context { return r.x.Context() }

// Reply returns the reply that is being prepared.
func (r *Request) Reply() *Reply { return (*Reply)(r) }

// App returns the scope that the route was added to, for [Decoration].
func (r *Request) App() *App { return r.endpoint.route.scope }

// Method returns the request's method.
func (r *Request) Method() string { return r.x.Method() }

// URL returns the path and query as the client wrote them.
func (r *Request) URL() string { return r.x.Target() }

// Route returns the pattern of the route that matched, or "".
func (r *Request) Route() string { return r.endpoint.route.pattern }

// Param returns a decoded, unchecked path parameter, or "".
func (r *Request) Param(name string) string {
	r.mu.Lock()
	value := r.params.Get(name)
	r.mu.Unlock()
	return value
}

// Query returns the first, unchecked value of a query parameter, or "".
func (r *Request) Query(name string) string { return r.x.Query(name) }

// Header returns a request header, or "".
func (r *Request) Header(name string) string { return r.x.Header(name) }

// IP returns the client's address. It believes forwarded headers only after the
// middleware of package proxy.
func (r *Request) IP() string { return r.x.Client().IP }

// ID returns an id such as "req-1" that is unique in this app. It is
// assigned when it is first asked for.
func (r *Request) ID() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.id == 0 {
		r.id = r.endpoint.server.lastID.Add(1)
	}
	return "req-" + strconv.FormatUint(r.id, 36)
}

// Log returns the server's logger, with the request's id.
func (r *Request) Log() *slog.Logger { return r.x.Logger().With("reqId", r.ID()) }
