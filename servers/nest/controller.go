package nest

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/inject"
	"github.com/lamina-http/lamina/servers/internal/setup"
)

// Controller is a constructor with the routes that its result's methods answer.
type Controller struct {
	prefix     string
	definition inject.Definition
	options    []Option
}

// Control declares a controller. Its constructor is like a provider's. The
// options hold its routes, made by [Get] and the like, and what applies to all of them.
func Control(prefix string, constructor any, options ...Option) Controller {
	return Controller{prefix, inject.Constructor(constructor), options}
}

// Handler is a controller's method, written as (*Controller).Find.
//
// In is a struct whose fields are tagged path, query, header or cookie, beside an
// optional field named Body; use struct{} for no input. Out is written as JSON,
// except that a string is plain text, a []byte is binary and struct{} is no body;
// see [WithContentType]. It is ignored if the method has replied through
// web.FromContext(ctx).
type Handler[C, In, Out any] func(controller C, ctx context.Context, in In) (Out, error)

type route struct {
	site            setup.Site
	method, pattern string
	receiver        reflect.Type
	function        reflect.Value
	options         []Option
	compile         func(*endpoint) error
}

// Get declares a route for GET, which also answers HEAD. Its pattern has the
// platform's syntax, and on both platforms may end in a wildcard "/*", named "*".
func Get[C, In, Out any](pattern string, h Handler[C, In, Out], options ...Option) Option {
	return On(http.MethodGet, pattern, h, options...)
}

// Post declares a route for POST, whose status is 201 by default.
func Post[C, In, Out any](pattern string, h Handler[C, In, Out], options ...Option) Option {
	return On(http.MethodPost, pattern, h, options...)
}

// Put declares a route for PUT.
func Put[C, In, Out any](pattern string, h Handler[C, In, Out], options ...Option) Option {
	return On(http.MethodPut, pattern, h, options...)
}

// Patch declares a route for PATCH.
func Patch[C, In, Out any](pattern string, h Handler[C, In, Out], options ...Option) Option {
	return On(http.MethodPatch, pattern, h, options...)
}

// Delete declares a route for DELETE.
func Delete[C, In, Out any](pattern string, h Handler[C, In, Out], options ...Option) Option {
	return On(http.MethodDelete, pattern, h, options...)
}

// All declares a route for every method.
func All[C, In, Out any](pattern string, h Handler[C, In, Out], options ...Option) Option {
	return On(router.AnyMethod, pattern, h, options...)
}

// On declares a route for a method.
func On[C, In, Out any](method, pattern string, h Handler[C, In, Out], options ...Option) Option {
	r := route{setup.Here(), strings.ToUpper(method), pattern, reflect.TypeFor[C](), reflect.ValueOf(h), options, h.compile}
	return Option{site: r.site, name: "a route", levels: controllerLevel, apply: func(d *declaration) { d.routes = append(d.routes, r) }}
}

// joinPath joins the parts of a route's pattern as Nest does, with no slash at the end.
func joinPath(parts ...string) (path string) {
	for _, part := range parts {
		if part = strings.Trim(part, "/"); strings.HasPrefix(part, "{/") {
			path += part
		} else if part != "" {
			path += "/" + part
		}
	}
	if path == "" {
		return "/"
	}
	return path
}
