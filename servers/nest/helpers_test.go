package nest_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	os.Exit(m.Run())
}

const (
	typeJSON = "application/json"
	opaque   = `{"statusCode":500,"message":"Internal server error"}`
)

var platforms = map[string]func() nest.Platform{
	"express": func() nest.Platform { return express.New() },
	"fastify": func() nest.Platform { return fastify.New() },
}

func onBoth(t *testing.T, test func(t *testing.T, on nest.Platform)) {
	for name, platform := range platforms {
		t.Run(name, func(t *testing.T) { test(t, platform()) })
	}
}

func build(root *nest.Module, on nest.Platform, options ...nest.Option) (web.Handler, error) {
	app, err := nest.New(root, on, options...)
	if err != nil {
		return nil, err
	}
	return app.Build()
}

// here returns the caller's "file:line".
func here() string {
	_, file, line, _ := runtime.Caller(1)
	return fmt.Sprintf("%s:%d", file, line)
}

type none = struct{}

// plain is a controller that needs nothing.
type plain struct{}

func control(prefix string, options ...nest.Option) nest.Controller {
	return nest.Control(prefix, func() *plain { return new(plain) }, options...)
}

// serving returns a module with one plain controller at the root.
func serving(options ...nest.Option) *nest.Module {
	return &nest.Module{Name: "root", Controllers: []nest.Controller{control("/", options...)}}
}

func providing(name string, providers ...nest.Provider) *nest.Module {
	return &nest.Module{Name: name, Providers: providers}
}

func importing(m *nest.Module, imports ...*nest.Module) *nest.Module {
	m.Imports = imports
	return m
}

type okay struct {
	OK bool `json:"ok"`
}

func ok(*plain, context.Context, none) (okay, error) { return okay{true}, nil }

func echo[T any](_ *plain, _ context.Context, in struct{ Body T }) (T, error) { return in.Body, nil }

func giving[T any](v T) nest.Handler[*plain, none, T] {
	return func(*plain, context.Context, none) (T, error) { return v, nil }
}

func failing(err error) nest.Handler[*plain, none, none] {
	return func(*plain, context.Context, none) (none, error) { return none{}, err }
}

// interceptorFunc is an interceptor that a test provides with nest.Value.
type interceptorFunc func(c nest.ExecutionContext) error

func (f interceptorFunc) Intercept(c nest.ExecutionContext) error { return f(c) }

func nameOf[T any]() string { return reflect.TypeFor[T]().Name() }

// journal collects events from any goroutine.
type journal struct {
	mu     sync.Mutex
	events []string
}

func (j *journal) add(event string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.events = append(j.events, event)
}

func (j *journal) list() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.events)
}
