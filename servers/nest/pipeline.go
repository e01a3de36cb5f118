package nest

import (
	"errors"
	"net/http"
	"reflect"
	"slices"
	"sync"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

// endpoint is a route with all that applies to it.
type endpoint struct {
	app        *App
	route      route
	pattern    string // in the platform's syntax
	translated string // in the router's
	controller *enhancer
	enhancers  [roleCount][]*enhancer
	metadata   []metadatum
	headers    []web.Field
	status     int
	bodyLimit  int64
	handle     func(ExecutionContext) error // from the interceptors on
}

var errForbidden = web.NewError(http.StatusForbidden, "Forbidden resource")

// Serve answers its own errors, so that the route's filters see them.
func (e *endpoint) Serve(x *web.Exchange) error {
	if err := e.run(ExecutionContext{x: x, route: e}); err != nil {
		if len(e.enhancers[filterRole]) == 0 {
			return err
		}
		e.fail(x, err)
	}
	return nil
}

func (e *endpoint) run(c ExecutionContext) (err error) {
	defer web.Recover(&err)
	if e.bodyLimit > 0 {
		c.x.SetBodyLimit(e.bodyLimit)
	}
	for _, g := range e.enhancers[guardRole] {
		guard, err := g.instance(c.x)
		if err != nil {
			return err
		}
		if allowed, err := guard.(Guard).CanActivate(c); err != nil {
			return err
		} else if !allowed {
			return errForbidden
		}
	}
	if e.status != 0 {
		c.x.SetStatus(e.status)
	}
	for _, field := range e.headers {
		c.x.SetHeader(field.Name, field.Value)
	}
	return e.handle(c)
}

// pipeline is the part of an endpoint that knows the handler's types.
type pipeline[C, In, Out any] struct {
	*endpoint
	handler    Handler[C, In, Out]
	input      *bind.Input[In]
	body       *bind.Body // nil unless pipes must see it
	inputPipes []*enhancer
	send       func(*web.Exchange, Out) error
	calls      sync.Pool
}

func (h Handler[C, In, Out]) compile(e *endpoint) error {
	p := &pipeline[C, In, Out]{endpoint: e, handler: h}
	var inputErr, outputErr error
	p.input, inputErr = bind.For[In](e.app.inputs, bind.Schemas{})
	p.send, outputErr = reply.Sender[Out](e.app.replies)
	names, patternErr := router.ParamNames(e.translated)
	if err := errors.Join(inputErr, outputErr, patternErr); err != nil {
		return err
	}
	if len(e.enhancers[pipeRole]) > 0 {
		p.body = p.input.Describe().Body
	}
	p.inputPipes = slices.DeleteFunc(slices.Clone(e.enhancers[inputPipeRole]), func(pipe *enhancer) bool {
		return pipe.input != reflect.TypeFor[In]()
	})
	e.handle = p.direct
	if len(e.enhancers[interceptorRole]) > 0 {
		p.calls.New = func() any { return &call[C, In, Out]{pipeline: p} }
		e.handle = p.intercepted
	}
	return p.input.CheckParams(names)
}

func (p *pipeline[C, In, Out]) direct(c ExecutionContext) error {
	out, err := p.invoke(c)
	if err != nil || c.x.ReplyForm() != web.FormNone {
		return err
	}
	return p.send(c.x, out)
}

// invoke runs the pipes and the handler.
func (p *pipeline[C, In, Out]) invoke(c ExecutionContext) (out Out, err error) {
	var origin bind.Origin
	if p.body != nil {
		if origin, err = p.pipeBody(c); err != nil {
			return out, err
		}
	}
	in, err := p.input.BindFrom(c.x, origin)
	if err != nil {
		return out, err
	}
	for _, e := range p.inputPipes {
		pipe, err := e.instance(c.x)
		if err == nil {
			in, err = pipe.(InputPipe[In]).TransformInput(c, in)
		}
		if err != nil {
			return out, err
		}
	}
	controller, err := p.controller.instance(c.x)
	if err != nil {
		return out, err
	}
	return p.handler(controller.(C), c.x.Context(), in)
}

func (p *pipeline[C, In, Out]) pipeBody(c ExecutionContext) (bind.Origin, error) {
	reader := c.x.Body()
	value, err := p.body.Parse(c.x, reader)
	if value == nil || err != nil {
		return bind.Origin{Reader: reader}, err
	}
	for _, e := range p.enhancers[pipeRole] {
		pipe, err := e.instance(c.x)
		if err == nil {
			*value, err = pipe.(Pipe).Transform(c, *value)
		}
		if err != nil {
			return bind.Origin{}, err
		}
	}
	return bind.Origin{Value: value}, nil
}
