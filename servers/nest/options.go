package nest

import (
	"reflect"
	"slices"

	"github.com/lamina-http/lamina/servers/internal/inject"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/web"
)

// Option stands for a decorator. It applies to the app, the controller or the
// route that it is given to; one that makes no sense there is a set-up error.
type Option struct {
	site   setup.Site
	name   string
	levels level
	apply  func(*declaration)
}

type level int

const (
	appLevel level = 1 << iota
	controllerLevel
	routeLevel
	anyLevel = appLevel | controllerLevel | routeLevel
)

var levelNames = map[level]string{appLevel: "the app", controllerLevel: "a controller", routeLevel: "a route"}

// declaration is what the options of one level say.
type declaration struct {
	enhancers []enhancer
	metadata  []metadatum
	headers   []web.Field
	status    int
	bodyLimit int64

	routes []route // of a controller

	prefix         string // of the app, like the rest
	overrides      []inject.Definition
	guardOverrides map[reflect.Type]Guard
}

func newOption(name string, levels level, apply func(*declaration)) Option {
	return Option{setup.Here(), name, levels, apply}
}

func (d *declaration) read(options []Option, at level, mistakes *setup.Errors) {
	for _, option := range options {
		if option.levels&at == 0 {
			mistakes.Addf(option.site, "%s does not apply to %s; move it", option.name, levelNames[at])
		} else {
			option.apply(d)
		}
	}
}

// WithStatus sets a route's status. The default is 201 for POST and else 200.
func WithStatus(status int) Option {
	return newOption("WithStatus", routeLevel, func(d *declaration) { d.status = status })
}

// WithHeader sets a header on the replies of handlers.
func WithHeader(name, value string) Option {
	return newOption("WithHeader", anyLevel, func(d *declaration) { d.headers = append(d.headers, web.Field{Name: name, Value: value}) })
}

// WithBodyLimit sets the largest request body in bytes, in place of the platform's.
func WithBodyLimit(bytes int64) Option {
	return newOption("WithBodyLimit", anyLevel, func(d *declaration) { d.bodyLimit = bytes })
}

// WithGlobalPrefix puts every controller of the app below prefix.
func WithGlobalPrefix(prefix string) Option {
	return newOption("WithGlobalPrefix", appLevel, func(d *declaration) { d.prefix = prefix })
}

// Override replaces the providers of p's type in every module, for a test.
// Those that were exported stay so.
func Override(p Provider) Option {
	return newOption("Override", appLevel, func(d *declaration) { d.overrides = append(d.overrides, p.definition) })
}

// OverrideGuard runs replacement wherever the guard G is used, for a test.
func OverrideGuard[G Guard](replacement Guard) Option {
	return newOption("OverrideGuard", appLevel, func(d *declaration) {
		if d.guardOverrides == nil {
			d.guardOverrides = map[reflect.Type]Guard{}
		}
		d.guardOverrides[reflect.TypeFor[G]()] = replacement
	})
}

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
