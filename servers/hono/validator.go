package hono

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/servers/internal/stack"
)

// Target is the part of a request that a [Validator] checks.
type Target int

// The targets, each read as by the function beside it.
const (
	TargetJSON  Target = iota // see Bind
	TargetForm                // see BindForm
	TargetQuery               // see BindQuery
	TargetInput               // see BindInput
)

// ValidatorOption adjusts a [Validator].
type ValidatorOption func(*validatorSettings)

type validatorSettings struct{ schema *schema.Schema }

// WithSchema checks against s in place of the rules in the type's tags.
func WithSchema(s *schema.Schema) ValidatorOption {
	return func(v *validatorSettings) { v.schema = s }
}

type validated struct {
	value any // a pointer
	outer *validated
}

// Validator returns middleware that binds a part of the request to a T, for
// [Valid], and refuses the request if it breaks a rule. It is compiled now, and the
// Build of app reports a rule that does not fit.
func Validator[T any](app *App, target Target, options ...ValidatorOption) Handler {
	var settings validatorSettings
	for _, option := range options {
		option(&settings)
	}
	own, mistake := newReader[T](app.codecs, target, settings.schema)
	if mistake != nil {
		app.mistakes.Addf(setup.Here(), "validator for %s: %w", reflect.TypeFor[T](), mistake)
		return func(*Context) error { return mistake }
	}
	var lent sync.Map // by *codecs, of reader[T]: in a sub-app, the outermost app's options apply
	return func(c *Context) (err error) {
		read, codecs := own, c.server.codecs
		if codecs != app.codecs {
			if known, ok := lent.Load(codecs); ok {
				read = known.(reader[T])
			} else if read, err = newReader[T](codecs, target, settings.schema); err != nil {
				return err
			} else {
				lent.Store(codecs, read)
			}
		}
		value := new(T)
		if err := read(c, value); err != nil {
			return err
		}
		c.mu.Lock()
		c.valid = &validated{value, c.valid}
		c.mu.Unlock()
		return c.Next()
	}
}

type reader[T any] func(*Context, *T) error

func newReader[T any](codecs *codecs, target Target, s *schema.Schema) (reader[T], error) {
	compiler, read := codecs.form, (*bind.Body).Keep
	switch target {
	case TargetInput:
		input, err := bind.For[T](codecs.json, bind.Schemas{Body: s})
		return func(c *Context, value *T) (err error) {
			if err = checkInput[T](c); err == nil {
				*value, err = input.BindFrom(c.x, bind.Origin{Keep: true})
			}
			return err
		}, err
	case TargetJSON:
		compiler = codecs.json
	case TargetQuery:
		read = (*bind.Body).DecodeQuery
	case TargetForm:
	default:
		return nil, errors.New("unknown target; use one of the Target constants")
	}
	if err := stack.RefuseInputTags[T](); err != nil {
		return nil, err
	}
	body, err := compiler.Body(reflect.TypeFor[T](), s)
	return func(c *Context, value *T) error { return read(body, c.x, value) }, err
}

// Valid returns the T that the last [Validator] for T before this handler has
// bound. Leaving the validator out is the program's mistake: Valid then panics,
// which costs that request a 500.
func Valid[T any](c *Context) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	for v := c.valid; v != nil; v = v.outer {
		if value, ok := v.value.(*T); ok {
			return *value
		}
	}
	panic(fmt.Sprintf("hono: no Validator[%s] ran before this handler; add one to its route", reflect.TypeFor[T]()))
}
