package express

import (
	"context"
	"maps"
	"net"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/escape"
	"github.com/lamina-http/lamina/web"
)

// Request is one request. It is safe to keep, and to use from other goroutines.
// For locals, use it with a [web.Key]. To decode its body, see [Bind].
type Request struct {
	x      *web.Exchange
	server *server

	mu sync.Mutex
	cursor
	params  router.Params
	layer   *layer
	bodies  *bind.Compiler // chosen by body middleware
	step    int32          // among the layer's handlers
	running int32          // the number of the handler that is running
	reached int32          // the number of the last handler so far
	rewound bool           // the cursor has gone back, so only error handlers may run

	typed, tagged atomic.Bool // Response has set a Content-Type, an ETag or a 304
	freshStatus   int16       // what 304 has replaced, or 0
	etag          string      // the last one made for this reply
}

// Exchange returns the request as the seam and shared middleware see it.
func (r *Request) Exchange() *web.Exchange { return r.x }

// Context returns the request's context.
func (r *Request) Context() context.Context { return r.x.Context() }

// Method returns the request's method.
func (r *Request) Method() string { return r.x.Method() }

// OriginalURL returns the path and query as the client wrote them.
func (r *Request) OriginalURL() string { return r.x.Target() }

// BaseURL returns the part of the path that mounts, and the prefix of the
// running middleware, have matched.
func (r *Request) BaseURL() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.x.Path()[:r.matched()]
}

// Path returns the path after [Request.BaseURL], as the client wrote it.
func (r *Request) Path() string { return below(r.x.Path(), int32(len(r.BaseURL()))) }

// Param returns a decoded path parameter, or "". A wildcard's is one string,
// with its slashes. After [Request.Next] the parameters, like BaseURL and Path,
// are those of the last handler that ran.
func (r *Request) Param(name string) string {
	r.mu.Lock()
	value, found := r.params.Lookup(name)
	for c := r.router; !found && c.merges(); c = c.outer {
		var merged router.Params
		r.enter(c, &merged)
		value, found = merged.Lookup(name)
	}
	r.mu.Unlock()
	return value
}

// Params returns all that [Request.Param] can see.
func (r *Request) Params() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := maps.Collect(r.params.All())
	for c := r.router; c.merges(); c = c.outer {
		var merged router.Params
		r.enter(c, &merged)
		for name, value := range merged.All() {
			if _, hidden := all[name]; !hidden {
				all[name] = value
			}
		}
	}
	return all
}

// Query returns the first value of a query parameter, or "". See also [BindQuery].
func (r *Request) Query(name string) string { return r.x.Query(name) }

// Queries returns all values of a query parameter.
func (r *Request) Queries(name string) []string { return r.x.QueryValues()[name] }

// Header returns a request header, or "".
func (r *Request) Header(name string) string { return r.x.Header(name) }

// Cookie returns a cookie's value, percent-decoded as by cookie-parser, or "".
func (r *Request) Cookie(name string) string {
	value, _ := r.x.Cookie(name)
	return escape.Undo(value)
}

// IP returns the client's address. Like Protocol and Hostname, it believes
// forwarded headers only after the middleware of package proxy.
func (r *Request) IP() string { return r.x.Client().IP }

// Protocol returns "http" or "https".
func (r *Request) Protocol() string { return r.x.Client().Scheme }

// Hostname returns the host that the client asked for, without the port.
func (r *Request) Hostname() string {
	host := r.x.Client().Host
	if _, _, err := net.SplitHostPort(host); err == nil {
		return host[:strings.LastIndexByte(host, ':')]
	}
	return host
}
