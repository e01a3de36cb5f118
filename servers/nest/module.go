package nest

import (
	"reflect"

	"github.com/lamina-http/lamina/servers/internal/inject"
)

// Module groups providers and controllers. It is one instance however often it
// is imported. A configurable module is a function that returns one. [New] reads
// a module and never changes it, so several apps can share it.
type Module struct {
	// Name appears in errors.
	Name string
	// Imports are the modules whose exported providers this one may use.
	Imports []*Module
	// ReExports are imported, and their exports passed on to this module's importers.
	ReExports []*Module
	// Providers are private to the module unless [Exported].
	Providers []Provider
	// Controllers are served by any app that includes the module.
	Controllers []Controller
	// Global makes the module's exports visible without an import.
	Global bool
	// AppWide holds guards, interceptors, pipes, filters and middleware for the
	// whole app, taken from this module's providers.
	AppWide []Option
}

// Provider says how to make the value of one type.
type Provider struct{ definition inject.Definition }

func (p Provider) empty() bool { return p.definition.Type == nil && p.definition.Mistake == nil }

// ProviderOption adjusts a provider.
type ProviderOption func(*Provider)

// Exported lets the modules that import this one use the provider.
func Exported() ProviderOption { return func(p *Provider) { p.definition.Exported = true } }

// Transient makes a new instance for each consumer.
func Transient() ProviderOption { return func(p *Provider) { p.definition.Scope = inject.Transient } }

// RequestScoped makes a new instance for each request, and so also of everything
// that depends on it. Depending on *web.Exchange has the same effect.
func RequestScoped() ProviderOption { return func(p *Provider) { p.definition.Scope = inject.Request } }

// Provide makes a provider of a constructor or factory: a function that takes
// other providers and returns T or (T, error). By default it is called once.
// Open connections and start goroutines in [OnModuleInit], not here.
func Provide(constructor any, options ...ProviderOption) Provider {
	return newProvider(inject.Constructor(constructor), options)
}

// Value provides a finished value as a T.
func Value[T any](value T, options ...ProviderOption) Provider {
	return newProvider(inject.Value(reflect.ValueOf(&value).Elem()), options)
}

// Bind provides an interface by the provider of an implementation.
func Bind[Interface, Implementation any](options ...ProviderOption) Provider {
	return newProvider(inject.Alias(reflect.TypeFor[Interface](), reflect.TypeFor[Implementation]()), options)
}

func newProvider(definition inject.Definition, options []ProviderOption) Provider {
	p := Provider{definition}
	for _, option := range options {
		if option != nil {
			option(&p)
		}
	}
	return p
}
