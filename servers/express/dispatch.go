package express

import (
	"errors"
	"net/http"
	"strings"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

var (
	errNextTwice = errors.New("express: Next was called twice by one handler")
	errNoReply   = errors.New("express: a handler returned without replying or calling Next; to send no body, use End")
)

// mount is a request's visit to a mounted router.
type mount struct {
	outer    *mount
	router   *compiledRouter
	params   router.Params // those of the mount's pattern
	base     int           // how much of the path the mounts so far have matched
	resumeAt int32         // in the outer router
}

// NewExchange allocates the exchange and its request as one.
func (s *server) NewExchange() *web.Exchange {
	both := new(struct {
		request  Request
		exchange web.Exchange
	})
	both.request.attach(s, &both.exchange)
	return &both.exchange
}

func (r *Request) attach(s *server, x *web.Exchange) {
	r.server, r.x = s, x
	x.SetState((*state)(r))
}

func (s *server) Serve(x *web.Exchange) error {
	outer := x.State()
	own, _ := outer.(*state)
	r := (*Request)(own)
	if r == nil || r.server != s || r.reached > 0 {
		r = new(Request)
		r.attach(s, x)
		if outer != nil {
			defer x.SetState(outer)
		}
	}
	if s.poweredBy {
		x.SetHeader("X-Powered-By", "Express")
	}
	return r.Next()
}

type skip int

const (
	skipNothing skip = iota
	skipRoute
	skipRouter
)

// Next runs the rest of the stack. When it returns there is a reply, made by a
// handler, an error handler or the app's last resort. Next itself fails only if
// it is called twice, or after the handler has returned.
func (r *Request) Next() error { return r.next(skipNothing) }

// NextRoute is like [Request.Next] but skips the other handlers of this route.
func (r *Request) NextRoute() error { return r.next(skipRoute) }

// NextRouter is like [Request.Next] but skips the rest of this router.
func (r *Request) NextRouter() error { return r.next(skipRouter) }

func (r *Request) next(what skip) error {
	r.mu.Lock()
	caller := r.running
	if caller < r.reached {
		r.mu.Unlock()
		if caller == 0 {
			return web.ErrEnded
		}
		return errNextTwice
	}
	if what != skipNothing {
		r.layer = nil
	}
	if what == skipRouter {
		r.position = pastTheEnd
	}
	var pending error
	for {
		r.reached++
		r.running = r.reached
		var l *layer
		var allowed []string
		l, allowed, pending = r.advance(pending)
		step := r.step
		r.mu.Unlock()

		if l == nil {
			r.finish(allowed, pending)
		} else {
			pending = r.run(l, step, pending)
		}
		r.mu.Lock()
		if l == nil || pending == nil {
			break
		}
	}
	r.running = caller
	r.mu.Unlock()
	return nil
}

const pastTheEnd = 1<<31 - 1

// advance moves to the next handler, entering and leaving routers. It returns no
// layer at the end of the app, or of a router that answers OPTIONS with the
// methods allowed. The caller holds mu.
func (r *Request) advance(pending error) (l *layer, allowed []string, _ error) {
	if pending == nil && r.layer != nil && int(r.step)+1 < len(r.layer.handlers) {
		r.step++
		return r.layer, nil, nil
	}
	for r.step = 0; ; {
		current, path := r.place()
		l, next, err := current.layers.Next(r.x.Method(), path, int(r.position), &r.params)
		r.layer, r.position = l, int32(next)
		if err != nil && pending == nil {
			pending = bind.PathError(err)
		}
		switch {
		case l == nil && !current.layers.Exhausted(next):
		case l == nil:
			if pending == nil && r.x.Method() == http.MethodOptions && r.server.notFound == nil {
				allowed = current.layers.Allowed(path)
			}
			if r.mount == nil || len(allowed) > 0 {
				return nil, allowed, pending
			}
			r.mount, r.position = r.mount.outer, r.mount.resumeAt
		case (l.onError != nil) != (pending != nil):
		case l.child != nil:
			r.mount = &mount{outer: r.mount, router: l.child, params: r.params, base: r.matched(), resumeAt: r.position}
			r.position = 0
		default:
			return l, nil, pending
		}
	}
}

// place returns the router that the request is in and the path that it sees.
func (r *Request) place() (*compiledRouter, string) {
	if r.mount == nil {
		return r.server.root, r.x.Path()
	}
	return r.mount.router, below(r.x.Path(), r.mount.base)
}

// matched returns how much of the path the mounts and the running middleware have matched.
func (r *Request) matched() int {
	base, path := 0, r.x.Path()
	if r.mount != nil {
		base = r.mount.base
	}
	if r.layer != nil && r.layer.prefix {
		return max(base, len(path)-len(r.params.Rest()))
	}
	return base
}

func below(path string, base int) string {
	if base == len(path) {
		return "/"
	}
	return path[base:]
}

// run calls one handler and returns the error that is pending after it.
func (r *Request) run(l *layer, step int32, pending error) (err error) {
	defer web.Recover(&err)
	if l.onError != nil {
		r.x.DiscardReply()
		if err = l.onError(pending, r, (*Response)(r)); err != nil {
			return err
		}
		if r.x.ReplyForm() == web.FormNone {
			return pending
		}
		r.x.Handled(pending)
		return nil
	}
	if l.route != "" {
		r.x.SetRoute(l.route)
	}
	if err = l.handlers[step](r, (*Response)(r)); err == nil && r.x.ReplyForm() == web.FormNone {
		return errNoReply
	}
	return err
}

// finish is the last resort.
func (r *Request) finish(allowed []string, pending error) {
	switch {
	case pending != nil:
	case len(allowed) > 0:
		list := strings.Join(allowed, ", ")
		r.x.SetHeader("Allow", list)
		r.x.SetHeader("X-Content-Type-Options", "nosniff")
		pending = r.x.SendString("text/plain", list)
	case r.server.notFound != nil:
		pending = r.serveGuest(r.server.notFound)
	default:
		r.x.SetStatus(http.StatusNotFound)
		sendPage(r.x, "Cannot "+r.x.Method()+" "+encodeURL(r.x.Path()))
	}
	if pending != nil {
		(*state)(r).RenderError(pending)
	}
}

// state is the request as the seam sees it, kept out of Request's own methods.
type state Request

func (s *state) Param(name string) string { return (*Request)(s).Param(name) }
func (s *state) MountPath() string        { return (*Request)(s).BaseURL() }

func (s *state) RenderError(err error) {
	if s.server.onError != nil {
		s.server.onError(s.x, err)
		(*Response)(s).tag()
		return
	}
	public := s.x.Fail(err)
	text := reply.StatusText(public.Status)
	if public.Message != http.StatusText(public.Status) {
		text += "\n" + public.Message
	}
	sendPage(s.x, text)
}
