package fastify

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/servers/internal/syntax"
	"github.com/lamina-http/lamina/web"
)

// compiledScope is a scope with all that it inherits.
type compiledScope struct {
	hooks         hookSet
	errorHandlers []ErrorHandler // innermost first
	middleware    []web.Middleware
	chain         web.Handler // the middleware around the lifecycle, or nil
	parsers       map[string]Parser
	inputs        *bind.Compiler
	replies       *reply.Compiler
	schemaOptions []schema.Option
	schemas       map[string]*schema.Schema
}

func (s *settings) bodyRules(forms bool) bind.Rules {
	rules := bind.Rules{Codec: s.codec, Parser: s.parser, Accept: bind.Accept(bodyparse.KindJSON, bodyparse.KindText)}
	if forms {
		rules.Accept |= bind.Accept(bodyparse.KindForm, bodyparse.KindMultipart)
	}
	return rules
}

func (b *builder) scope(a *App) *compiledScope {
	if known := b.scopes[a]; known != nil {
		return known
	}
	c := &compiledScope{inputs: bind.NewCompiler(b.shared.bodyRules(a.forms)), replies: b.replies,
		schemaOptions: b.shared.schema, parsers: map[string]Parser{}, schemas: map[string]*schema.Schema{}}
	b.scopes[a] = c
	if a.parent != nil {
		parent := b.scope(a.parent)
		c.errorHandlers, c.schemaOptions = parent.errorHandlers, parent.schemaOptions
		maps.Copy(c.parsers, parent.parsers)
		if !a.forms {
			c.inputs = parent.inputs
		}
	}
	maps.Copy(c.parsers, a.parsers)
	if a.onError != nil {
		c.errorHandlers = append([]ErrorHandler{a.onError}, c.errorHandlers...)
	}
	for _, document := range a.documents {
		c.schemaOptions = append(slices.Clip(c.schemaOptions), schema.WithDocument("", []byte(document)))
	}
	for i, add := range b.shared.additions {
		switch {
		case !a.inherits(add.scope):
		case add.hook != nil:
			c.hooks.stages[add.stage] = append(c.hooks.stages[add.stage], add.hook)
		case add.onError != nil:
			c.hooks.onError = append(c.hooks.onError, add.onError)
		case add.middleware != nil:
			c.middleware = append(c.middleware, b.middleware[i])
		}
	}
	c.chain = fold(c.middleware)
	return c
}

// schema parses a route's document, or returns nil for none.
func (c *compiledScope) schema(part, document string) (*schema.Schema, error) {
	if known := c.schemas[document]; known != nil || document == "" {
		return known, nil
	}
	s, err := schema.Parse([]byte(document), c.schemaOptions...)
	if err != nil {
		return nil, fmt.Errorf("the %s schema: %w", part, err)
	}
	c.schemas[document] = s
	return s, nil
}

// fold wraps the lifecycle in middleware, each of which finds a finished reply
// when its next handler returns.
func fold(middleware []web.Middleware) web.Handler {
	if len(middleware) == 0 {
		return nil
	}
	var h web.Handler = answering{web.HandlerFunc(func(x *web.Exchange) error {
		s, ok := x.State().(*state)
		if !ok {
			return web.ErrEnded
		}
		(*Request)(s).lifecycle()
		return nil
	})}
	for _, m := range slices.Backward(middleware) {
		h = answering{m(h)}
	}
	return h
}

// answering turns a handler's error or panic into the reply.
type answering struct{ inner web.Handler }

func (a answering) Serve(x *web.Exchange) error {
	if err := a.try(x); err != nil {
		x.State().RenderError(err)
	}
	return nil
}

func (a answering) try(x *web.Exchange) (err error) {
	defer web.Recover(&err)
	return a.inner.Serve(x)
}

// onlyBelow limits middleware to a prefix, judged by the rules of the routes.
func (b *builder) onlyBelow(prefix string, middleware web.Middleware) (web.Middleware, error) {
	if prefix = strings.TrimSuffix(prefix, "/"); prefix == "" {
		return middleware, nil
	}
	pattern, err := syntax.Fastify(prefix)
	if err != nil {
		return middleware, err
	}
	tree := router.New[struct{}](b.routing...)
	return func(next web.Handler) web.Handler {
		inside := middleware(web.HandlerFunc(func(x *web.Exchange) error {
			setMount(x, 0)
			return next.Serve(x)
		}))
		return web.HandlerFunc(func(x *web.Exchange) error {
			var params router.Params
			if _, err := tree.Find(x.Method(), x.Path(), &params); err != nil {
				return next.Serve(x)
			}
			setMount(x, len(x.Path())-len(params.Rest()))
			return inside.Serve(x)
		})
	}, tree.AddPrefix(router.AnyMethod, pattern, struct{}{})
}

func setMount(x *web.Exchange, length int) {
	if s, ok := x.State().(*state); ok {
		s.mu.Lock()
		s.mount = int32(length)
		s.mu.Unlock()
	}
}
