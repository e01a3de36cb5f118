package fastify

import (
	"errors"
	"net/http"
	"sync"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/web"
)

// NewExchange allocates the exchange and its request as one.
func (s *server) NewExchange() *web.Exchange {
	both := new(struct {
		request  Request
		exchange web.Exchange
	})
	both.request.x, both.request.endpoint = &both.exchange, s.unmatched
	both.exchange.SetState((*state)(&both.request))
	return &both.exchange
}

func (s *server) Serve(x *web.Exchange) error {
	outer := x.State()
	own, _ := outer.(*state)
	r := (*Request)(own)
	if r == nil || r.routed || r.endpoint != s.unmatched {
		r = &Request{x: x, endpoint: s.unmatched}
		x.SetState((*state)(r))
		if outer != nil {
			defer x.SetState(outer)
		}
	}
	if s.shared.bodyLimit > 0 {
		x.SetBodyLimit(s.shared.bodyLimit)
	}
	r.mu.Lock()
	e, err := s.routes.Find(x.Method(), x.Path(), &r.params)
	var chain web.Handler
	if err == nil {
		chain = e.chain
	} else {
		e, chain = s.fallback(x, err)
	}
	r.endpoint, r.routed = e, true
	r.mu.Unlock()

	if err == nil {
		x.SetRoute(e.route.pattern)
	}
	if chain != nil {
		return chain.Serve(x)
	}
	r.lifecycle()
	return nil
}

// fallback picks the endpoint and the middleware for a request without a route.
func (s *server) fallback(x *web.Exchange, err error) (*endpoint, web.Handler) {
	if !errors.Is(err, router.ErrNotFound) {
		return s.refused, s.refused.chain
	}
	e, err := s.notFound.Find(x.Method(), x.Path(), nil)
	if err != nil {
		e = s.unmatched
	}
	// A preflight meets the middleware of the route that it asks about.
	if x.Method() == http.MethodOptions {
		if asked, err := s.routes.Find(x.Header("Access-Control-Request-Method"), x.Path(), nil); err == nil {
			return e, asked.chain
		}
	}
	return e, e.chain
}

func (r *Request) lifecycle() {
	if err := r.run(); err != nil {
		r.fail(err)
	}
	r.finish()
}

func (r *Request) run() (err error) {
	defer web.Recover(&err)
	e := r.endpoint
	if limit := e.route.options.bodyLimit; limit > 0 {
		r.x.SetBodyLimit(limit)
	}
	if replied, err := r.stage(onRequest); replied || err != nil {
		return err
	}
	return e.handle(r)
}

// stage runs hooks that come before the handler, until one replies or fails.
func (r *Request) stage(at stage) (replied bool, err error) {
	for _, hook := range r.endpoint.hooks.stages[at] {
		if err := hook(r); err != nil || r.x.ReplyForm() != web.FormNone {
			return true, err
		}
	}
	return false, nil
}

// all runs every hook of a stage, until one fails.
func (r *Request) all(at stage) (err error) {
	defer web.Recover(&err)
	for _, hook := range r.endpoint.hooks.stages[at] {
		if err := hook(r); err != nil {
			return err
		}
	}
	return nil
}

// finish runs the onSend hooks on the reply, and arranges for those of onResponse.
func (r *Request) finish() {
	stages := &r.endpoint.hooks.stages
	if len(stages[onSend])+len(stages[onResponse]) == 0 {
		return
	}
	r.mu.Lock()
	first := !r.finishing
	r.finishing = true
	r.mu.Unlock()
	if first && len(stages[onResponse]) > 0 {
		waiter := newResponseWaiter()
		waiter.request = r
		r.x.OnEnd(waiter.onEnd)
	}
	if err := r.all(onSend); err != nil {
		r.fail(err)
	}
}

// A responseWaiter is a reusable closure, so that onResponse hooks allocate nothing.
type responseWaiter struct {
	request *Request
	onEnd   func(web.Result)
}

var responseWaiters sync.Pool

func newResponseWaiter() *responseWaiter {
	if w, ok := responseWaiters.Get().(*responseWaiter); ok {
		return w
	}
	w := new(responseWaiter)
	w.onEnd = func(web.Result) {
		r := w.request
		w.request = nil
		responseWaiters.Put(w)
		if err := r.all(onResponse); err != nil {
			r.Log().Error("onResponse hook failed", "error", err)
		}
	}
	return w
}

// state is the request as the seam sees it, kept out of Request's own methods.
type state Request

func (s *state) Param(name string) string { return (*Request)(s).Param(name) }

func (s *state) RenderError(err error) {
	(*Request)(s).fail(err)
	(*Request)(s).finish()
}

func (s *state) MountPath() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.x.Path()[:s.mount]
}
