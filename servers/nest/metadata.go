package nest

import "slices"

// Metadata names a typed value on routes, for guards and the like to read.
type Metadata[T any] struct{ name string }

type metadatum struct{ key, value any }

// NewMetadata returns a new kind of metadata. The name is for people only.
func NewMetadata[T any](name string) *Metadata[T] { return &Metadata[T]{name} }

// Set puts a value on a route, a controller or the app.
func (m *Metadata[T]) Set(value T) Option {
	return newOption(m.name, anyLevel, func(d *declaration) { d.metadata = append(d.metadata, metadatum{m, value}) })
}

// Get returns the route's value, or else the controller's, or else the app's.
func (m *Metadata[T]) Get(c ExecutionContext) (value T, found bool) {
	for _, entry := range slices.Backward(c.route.metadata) {
		if entry.key == any(m) {
			value, _ = entry.value.(T) // fails only for a nil interface value
			return value, true
		}
	}
	return value, false
}

// All returns the values of the app, the controller and the route, in that order.
func (m *Metadata[T]) All(c ExecutionContext) (values []T) {
	for _, entry := range c.route.metadata {
		if value, ok := entry.value.(T); ok && entry.key == any(m) {
			values = append(values, value)
		}
	}
	return values
}
