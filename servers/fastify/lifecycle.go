package fastify

import (
	"sync"

	"github.com/lamina-http/lamina/web"
)

func (r *Request) lifecycle() {
	if err := r.run(); err != nil {
		r.failWith(r.chosenStatus(err), err)
	}
	if len(r.endpoint.hooks.stages[onSend]) > 0 {
		r.finish()
	}
}

func (r *Request) run() (err error) {
	defer web.Recover(&err)
	e := r.endpoint
	if e.chain != nil && e.route.options.bodyLimit != nil {
		r.x.SetBodyLimit(e.bodyLimit) // the route's own stands above a middleware's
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

// finish runs the onSend hooks. The reply to their own error meets them too, but
// that to a second error does not.
func (r *Request) finish() {
	for range 2 {
		err := r.all(onSend)
		if err == nil {
			return
		}
		r.fail(err)
	}
}

// A responseWaiter is a reusable closure, so that onResponse hooks allocate nothing.
type responseWaiter struct {
	request *Request
	onEnd   func(web.Result)
}

var responseWaiters sync.Pool

// awaitResponse arranges for the onResponse hooks to run, whoever replies.
func (r *Request) awaitResponse() {
	w, ok := responseWaiters.Get().(*responseWaiter)
	if !ok {
		w = new(responseWaiter)
		w.onEnd = w.end
	}
	w.request = r
	r.x.OnEnd(w.onEnd)
}

func (w *responseWaiter) end(web.Result) {
	r := w.request
	w.request = nil
	responseWaiters.Put(w)
	if err := r.all(onResponse); err != nil {
		r.logFailure("onResponse hook failed", err)
	}
}
