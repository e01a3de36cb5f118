package router

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Tree maps methods and paths to values of type T. The zero value is an empty
// tree with no options. Any number of goroutines may query a tree, but none
// while another adds a route.
type Tree[T any] struct {
	table  table
	routes []Route[T]
}

// A Route is what one call of [Tree.Add] or [Tree.AddPrefix] registered.
type Route[T any] struct {
	Method  string
	Pattern string
	Prefix  bool // added by AddPrefix
	Value   T
}

// New returns an empty tree.
func New[T any](opts ...Option) *Tree[T] {
	t := &Tree[T]{}
	for _, opt := range opts {
		opt(&t.table.config)
	}
	return t
}

// Add registers v for a method, which may be [AnyMethod], and a pattern. It
// fails with a [*PatternError], a [*ConflictError], or because the method is not
// an HTTP token. A failed call registers nothing.
func (t *Tree[T]) Add(method, pattern string, v T) error {
	return t.add(Route[T]{Method: method, Pattern: pattern, Value: v})
}

// AddPrefix is like [Tree.Add], but the route also matches every path that goes
// on from the pattern with a slash: "/admin" matches "/admin" and "/admin/users",
// and not "/administrator". A slash that ends the pattern is disregarded, so "/"
// matches every path. [Params.Rest] gives what follows the prefix.
func (t *Tree[T]) AddPrefix(method, pattern string, v T) error {
	return t.add(Route[T]{Method: method, Pattern: pattern, Prefix: true, Value: v})
}

func (t *Tree[T]) add(r Route[T]) error {
	if !isToken(r.Method) {
		return fmt.Errorf("router: route %#q: the method %q is not an HTTP token such as GET", r.Pattern, r.Method)
	}
	err := t.table.add(r.Method, r.Pattern, r.Prefix, len(t.routes))
	if err == nil {
		t.routes = append(t.routes, r)
	}
	return err
}

// Find returns the value of the most specific route that matches, and resets p,
// which may be nil, to its parameters. The error is [ErrNotFound],
// [ErrBadEscape] or [ErrParamTooLong].
//
// The first segment in which two patterns differ decides between them: static
// text wins, then a segment that mixes text and parameters or has a constraint,
// then a parameter, then a wildcard, and last a prefix. If the patterns do not
// differ, the request's own method wins over [AnyMethod].
func (t *Tree[T]) Find(method, rawPath string, p *Params) (v T, err error) {
	index, err := t.table.lookUp(t.table.methods.id(method), rawPath, false, mostSpecific, p)
	if err != nil {
		return v, err
	}
	return t.routes[index].Value, nil
}

// FindFrom is like [Tree.Find], but picks the earliest matching route whose
// index in [Tree.Routes] is at least from. Calling it again with index+1 steps
// through all matches, with no state kept between calls. With an error the index
// is -1.
func (t *Tree[T]) FindFrom(method, rawPath string, from int, p *Params) (v T, index int, err error) {
	index, err = t.table.lookUp(t.table.methods.id(method), rawPath, false, min(max(from, 0), len(t.routes)), p)
	if err != nil {
		return v, -1, err
	}
	return t.routes[index].Value, index, nil
}

// All yields the value of every matching route in order of registration, with p
// reset to that route's parameters. [ErrBadEscape] or [ErrParamTooLong] is yielded
// and ends the sequence; if no route matches, the sequence is empty.
func (t *Tree[T]) All(method, rawPath string, p *Params) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for from := 0; ; {
			v, index, err := t.FindFrom(method, rawPath, from, p)
			if err == ErrNotFound || !yield(v, err) || err != nil { //nolint:errorlint // never wrapped
				return
			}
			from = index + 1
		}
	}
}

// Allowed returns the methods of the routes that match a path, sorted, as for an
// Allow header. [AnyMethod] is among them if [Tree.Add] registered such a route;
// a prefix for any method is taken for middleware and adds nothing.
func (t *Tree[T]) Allowed(rawPath string) []string {
	var allowed []string
	for _, m := range t.table.methods.used {
		_, err := t.table.lookUp(m.id, rawPath, false, ownMethodOnly, nil)
		if err == nil || err == ErrParamTooLong { //nolint:errorlint // never wrapped
			allowed = append(allowed, m.name)
		}
	}
	slices.Sort(allowed)
	return allowed
}

// Routes returns the routes in order of registration.
func (t *Tree[T]) Routes() []Route[T] { return slices.Clone(t.routes) }

// String lists the routes in order of registration, one a line.
func (t *Tree[T]) String() string {
	width := 0
	for _, r := range t.routes {
		width = max(width, len(r.Method))
	}
	var list strings.Builder
	for _, r := range t.routes {
		fmt.Fprintf(&list, "%-*s %s", width, r.Method, r.Pattern)
		if r.Prefix {
			list.WriteString(" (prefix)")
		}
		list.WriteByte('\n')
	}
	return list.String()
}
