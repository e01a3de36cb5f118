// Package stack steps through the layers that match a request in the order of
// their registration, as Express and Hono do. Layers without a path stay out of
// the tree, so that app-wide middleware costs no look-up.
package stack

import (
	"errors"
	"slices"

	"github.com/lamina-http/lamina/router"
)

// Stack is an ordered list of layers, each holding a T.
type Stack[T any] struct {
	tree   *router.Tree[int]
	layers []layer[T]
	inTree int
}

type layer[T any] struct {
	value      *T
	everywhere bool
	treeFrom   int // how many tree entries come before this layer
	nextGlobal int // the first later layer without a path, or 0
}

// New returns an empty stack.
func New[T any](options ...router.Option) *Stack[T] {
	return &Stack[T]{tree: router.New[int](append(slices.Clip(options), router.WithDuplicates())...)}
}

// AddEverywhere adds a layer that matches every request.
func (s *Stack[T]) AddEverywhere(value *T) {
	for i := len(s.layers) - 1; i >= 0 && s.layers[i].nextGlobal == 0; i-- {
		s.layers[i].nextGlobal = len(s.layers)
	}
	s.layers = append(s.layers, layer[T]{value: value, everywhere: true, treeFrom: s.inTree})
}

// Add adds a layer that matches pattern, for any of the methods.
func (s *Stack[T]) Add(methods []string, pattern string, value *T) error {
	return s.add(s.tree.Add, methods, pattern, value)
}

// AddPrefix adds a layer that matches pattern and everything below it.
func (s *Stack[T]) AddPrefix(methods []string, pattern string, value *T) error {
	return s.add(s.tree.AddPrefix, methods, pattern, value)
}

func (s *Stack[T]) add(add func(method, pattern string, position int) error, methods []string, pattern string, value *T) error {
	s.layers = append(s.layers, layer[T]{value: value, treeFrom: s.inTree})
	for _, method := range methods {
		if err := add(method, pattern, len(s.layers)-1); err != nil {
			return err
		}
		s.inTree++
	}
	return nil
}

// Next returns the first layer at or after position from that matches, or nil,
// and the position after it. It resets params. If the router refuses the path,
// Next returns that error with a position from which the layers without a path
// can still be reached.
func (s *Stack[T]) Next(method, path string, from int, params *router.Params) (value *T, next int, err error) {
	treeFrom, global := s.inTree, 0
	if from < len(s.layers) {
		l := &s.layers[from]
		if l.everywhere {
			*params = router.Params{}
			return l.value, from + 1, nil
		}
		treeFrom, global = l.treeFrom, l.nextGlobal
	}
	position, _, err := s.tree.FindFrom(method, path, treeFrom, params)
	if err == nil && (global == 0 || position < global) {
		return s.layers[position].value, position + 1, nil
	}
	*params = router.Params{}
	if errors.Is(err, router.ErrNotFound) {
		err = nil
	}
	switch {
	case global == 0:
		return nil, len(s.layers), err
	case err != nil:
		return nil, global, err
	}
	return s.layers[global].value, global + 1, nil
}

// Len returns the position that the next layer added will have.
func (s *Stack[T]) Len() int { return len(s.layers) }

// Exhausted reports whether no layer stands at or after a position.
func (s *Stack[T]) Exhausted(position int) bool { return position >= len(s.layers) }

// Allowed returns the methods for which a layer has been added that matches
// path, apart from the layers for any method.
func (s *Stack[T]) Allowed(path string) []string {
	return slices.DeleteFunc(s.tree.Allowed(path), func(method string) bool { return method == router.AnyMethod })
}
