// Package bind fills typed values from a request, for all four styles: the body
// through bodyparse, and tagged fields from the path, query, headers and cookies.
// Every error that it returns for a request is a *web.Error.
package bind

import (
	"reflect"
	"sync"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/web"
)

// Kinds is a set of kinds of body.
type Kinds uint16

// Accept returns the set of these kinds.
func Accept(kinds ...bodyparse.Kind) (set Kinds) {
	for _, kind := range kinds {
		set |= 1 << kind
	}
	return set
}

// Has reports whether kind is in the set.
func (k Kinds) Has(kind bodyparse.Kind) bool { return k&(1<<kind) != 0 }

// Rules are a style's way with bodies.
type Rules struct {
	// Codec, if set, decodes JSON bodies in place of bodyparse.
	Codec web.Codec
	// Parser adjusts the decoders. The size limit is the exchange's.
	Parser []bodyparse.Option
	// Accept lists the kinds of body that are parsed; others get 415. A type
	// with files accepts multipart too, a string text, and []byte and io.Reader
	// anything.
	Accept Kinds
	// As, if set, is the media type that every body is read as.
	As string
	// EmptyIsObject reads an empty JSON body as {}.
	EmptyIsObject bool
}

// Compiler makes and caches the plans for one set of rules.
type Compiler struct {
	rules  Rules
	bodies sync.Map // by plan, of *Body
	inputs sync.Map // by reflect.Type, of *Input[T]
	plain  sync.Map // by reflect.Type, of *Body: the hot path of Read
}

type plan struct {
	typ    reflect.Type
	schema *schema.Schema
}

// NewCompiler returns a compiler with an empty cache.
func NewCompiler(rules Rules) *Compiler { return &Compiler{rules: rules} }

// Rules returns the compiler's rules.
func (c *Compiler) Rules() Rules { return c.rules }

// leftToTheExchange is a size limit that is never reached.
const leftToTheExchange = 1 << 60

func (c *Compiler) decoder(t reflect.Type, s *schema.Schema, extra ...bodyparse.Option) (*bodyparse.TypeDecoder, error) {
	options := append([]bodyparse.Option{bodyparse.WithMaxBytes(leftToTheExchange)}, c.rules.Parser...)
	if s != nil {
		options = append(options, bodyparse.WithSchema(s))
	}
	return bodyparse.CompileType(t, append(options, extra...)...)
}

func cached[K comparable, V any](cache *sync.Map, key K, compile func() (V, error)) (V, error) {
	if known, ok := cache.Load(key); ok {
		return known.(V), nil
	}
	fresh, err := compile()
	if err == nil {
		cache.Store(key, fresh)
	}
	return fresh, err
}

// BodyOf returns the plan for bodies of type T, compiled on first use.
func BodyOf[T any](c *Compiler) (*Body, error) {
	t := reflect.TypeFor[T]()
	return cached(&c.plain, t, func() (*Body, error) { return c.Body(t, nil) })
}

// ReadQuery decodes the query into a T, by its json tags.
func ReadQuery[T any](c *Compiler, x *web.Exchange) (v T, err error) {
	body, err := BodyOf[T](c)
	if err != nil {
		return v, err
	}
	err = body.DecodeQuery(x, &v)
	return v, err
}

// ReadInput fills an In from all parts of the request, keeping the body as [Read] does.
func ReadInput[In any](c *Compiler, x *web.Exchange) (v In, err error) {
	input, err := For[In](c, Schemas{})
	if err != nil {
		return v, err
	}
	return input.BindFrom(x, Origin{Keep: true})
}

// Read decodes the body into a T. It keeps the bytes on the exchange, so that
// it can be called again, unless the body is multipart, which may be large.
func Read[T any](c *Compiler, x *web.Exchange) (v T, err error) {
	body, err := BodyOf[T](c)
	if err != nil {
		return v, err
	}
	err = body.Keep(x, &v)
	return v, err
}
