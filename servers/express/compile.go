package express

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/servers/internal/stack"
	"github.com/lamina-http/lamina/servers/internal/syntax"
)

// server is a built app.
type server struct {
	settings
	root     *compiledRouter
	replies  *reply.JSON[any]
	unparsed *bind.Compiler // for queries, and bodies that no middleware has taken
}

type compiledRouter struct {
	layers      *stack.Stack[layer]
	mergeParams bool
}

type layer struct {
	handlers []Handler
	onError  ErrorHandler
	child    *compiledRouter
	route    string // with the patterns of its mounts; "" for all but routes
	prefix   bool
}

// compile makes a copy of r for each place where it is mounted, so that each
// route knows its whole pattern.
func (s *server) compile(r *Router, base string, enclosing []*Router) (*compiledRouter, error) {
	r.mistakes.Freeze()
	enclosing = append(enclosing, r)
	compiled := &compiledRouter{layers: stack.New[layer](s.routerOptions()...), mergeParams: r.mergeParams}
	mistakes := []error{r.mistakes.Err()}
	for _, it := range r.items {
		l := &layer{handlers: it.handlers, onError: it.onError}
		var err error
		if slices.Contains(enclosing, it.child) {
			err = fmt.Errorf("the router mounted at %s contains itself; mount a separate router", it.pattern)
		} else if err = compiled.add(it, l, base); err == nil && it.child != nil {
			var inner error
			l.child, inner = s.compile(it.child, base+strings.TrimRight(it.pattern, "/"), enclosing)
			mistakes = append(mistakes, inner)
		}
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: %w", it.site, err))
		}
	}
	return compiled, errors.Join(mistakes...)
}

func (c *compiledRouter) add(it item, l *layer, base string) error {
	add, methods, pattern := c.layers.Add, []string{it.method}, it.pattern
	switch it.method {
	case "":
		add, methods, pattern = c.layers.AddPrefix, []string{router.AnyMethod}, strings.TrimRight(pattern, "/")
		if l.prefix = pattern != ""; !l.prefix {
			c.layers.AddEverywhere(l)
			return nil
		}
	case http.MethodGet:
		methods = append(methods, http.MethodHead)
		fallthrough
	default:
		if pattern == "" {
			pattern = "/"
		}
		if l.route = base + pattern; pattern == "/" && base != "" {
			l.route = base
		}
	}
	translated, err := syntax.Express(pattern)
	if err != nil {
		return err
	}
	return add(methods, translated, l)
}
