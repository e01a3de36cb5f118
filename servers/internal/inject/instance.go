package inject

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/lamina-http/lamina/web"
)

// Instantiate makes every value that does not wait for a request, and returns
// them, each after what it needs. The graph must be free of mistakes.
func (g *Graph) Instantiate() ([]any, error) {
	for _, n := range g.nodes {
		if !n.perRequest && n.Scope != Transient {
			if _, err := g.make(n); err != nil {
				return g.created, err
			}
		}
	}
	return g.created, nil
}

func (g *Graph) make(n *Node) (reflect.Value, error) {
	if n.instance.IsValid() {
		return n.instance, nil
	}
	v, err := n.construct(g.make)
	if err != nil {
		return v, err
	}
	if n.Scope != Transient {
		n.instance = v
	}
	// One pointer may be provided under two types, and must not start twice.
	if made := v.Interface(); !n.alias && (reflect.ValueOf(made).Kind() != reflect.Pointer || !slices.Contains(g.created, made)) {
		g.created = append(g.created, made)
	}
	return v, nil
}

func (n *Node) construct(resolve func(*Node) (reflect.Value, error)) (v reflect.Value, err error) {
	args := make([]reflect.Value, len(n.dependencies))
	for i, dependency := range n.dependencies {
		if args[i], err = resolve(dependency); err != nil {
			return v, err
		}
	}
	if v, err = n.make(args); err != nil {
		return v, fmt.Errorf("%s: making %s: %w", n.Site, n.Type, err)
	}
	return v, nil
}

// Instance returns the value of a node that is not made for each request.
func (n *Node) Instance() any { return n.instance.Interface() }

// Singleton returns the app's one value of type t, whichever module has it.
func (g *Graph) Singleton(t reflect.Type) (any, error) {
	var found []*Node
	for _, n := range g.nodes {
		if n.Type == t && (!n.alias || n.needs[0] != t) {
			found = append(found, n)
		}
	}
	if len(found) != 1 {
		return nil, fmt.Errorf("the app has %d providers of %s, not one", len(found), t)
	}
	n := found[0]
	for n.alias {
		n = n.dependencies[0]
	}
	if !n.instance.IsValid() {
		return nil, fmt.Errorf("%s is transient or made for each request, so it has no one instance", t)
	}
	return n.Instance(), nil
}

// requestScope holds the values made for one request.
type requestScope struct {
	mu        sync.Mutex
	x         *web.Exchange
	instances map[*Node]reflect.Value
}

var scopeKey = web.NewKey[*requestScope]("request scope")

// RequestEnder is a value made for one request that wants to know of its end.
type RequestEnder interface{ OnRequestEnd() }

// For returns the value of a node for a request.
func (n *Node) For(x *web.Exchange) (any, error) {
	scope, found := scopeKey.Get(x)
	if !found {
		scope = &requestScope{x: x, instances: map[*Node]reflect.Value{}}
		scopeKey.Set(x, scope)
	}
	scope.mu.Lock()
	defer scope.mu.Unlock()
	v, err := scope.make(n)
	if err != nil {
		return nil, err
	}
	return v.Interface(), nil
}

func (s *requestScope) make(n *Node) (reflect.Value, error) {
	switch {
	case n.instance.IsValid():
		return n.instance, nil
	case n.make == nil:
		return reflect.ValueOf(s.x), nil
	}
	if v, found := s.instances[n]; found {
		return v, nil
	}
	v, err := n.construct(s.make)
	if err != nil {
		return v, err
	}
	if n.Scope != Transient {
		s.instances[n] = v
	}
	if ender, ok := v.Interface().(RequestEnder); ok && !n.alias {
		s.x.OnEnd(func(web.Result) { ender.OnRequestEnd() })
	}
	return v, nil
}
