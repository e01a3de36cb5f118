package hono

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/web"
)

// Target is the part of a request that a [Validator] checks.
type Target int

// The targets, each read as by the function of the same name.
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
// [Valid], and refuses the request if it breaks a rule. It is compiled now, with
// the options of app, whose Build reports a rule that does not fit.
func Validator[T any](app *App, target Target, options ...ValidatorOption) Handler {
	var settings validatorSettings
	for _, option := range options {
		option(&settings)
	}
	read, mistake := reader[T](app.codecs, target, settings.schema)
	if mistake != nil {
		app.mistakes.Addf(setup.Here(), "validator for %s: %w", reflect.TypeFor[T](), mistake)
		return func(*Context) error { return mistake }
	}
	return func(c *Context) error {
		value := new(T)
		if err := read(c.x, value); err != nil {
			return err
		}
		c.mu.Lock()
		c.valid = &validated{value, c.valid}
		c.mu.Unlock()
		return c.Next()
	}
}

func reader[T any](codecs *codecs, target Target, s *schema.Schema) (func(*web.Exchange, *T) error, error) {
	compiler, read := codecs.form, (*bind.Body).Keep
	switch target {
	case TargetInput:
		input, err := bind.For[T](codecs.json, bind.Schemas{Body: s})
		return func(x *web.Exchange, value *T) (err error) {
			*value, err = input.BindFrom(x, bind.Origin{Keep: true})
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
	body, err := compiler.Body(reflect.TypeFor[T](), s)
	return func(x *web.Exchange, value *T) error { return read(body, x, value) }, err
}

// Valid returns the T that a [Validator] before this handler has bound. It
// fails, with an error that becomes a 500, if there is no such validator.
func Valid[T any](c *Context) (T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for v := c.valid; v != nil; v = v.outer {
		if value, ok := v.value.(*T); ok {
			return *value, nil
		}
	}
	var none T
	return none, fmt.Errorf("hono: no Validator[%s] ran before this handler; add one to its route", reflect.TypeFor[T]())
}
