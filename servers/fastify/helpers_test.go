package fastify_test

import (
	"bytes"
	"log/slog"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/web"
)

const typeJSON = "application/json"

type (
	none      = struct{}
	valueBody = struct{ Body schema.Value }
	object    = map[string]any
)

func echo[T any](_ *fastify.Request, in struct{ Body T }) (T, error) { return in.Body, nil }

func say[T any](reply T) fastify.Handler[none, T] {
	return func(*fastify.Request, none) (T, error) { return reply, nil }
}

// act is a handler that makes its own reply.
func act(do func(req *fastify.Request) error) fastify.Handler[none, none] {
	return func(req *fastify.Request, _ none) (none, error) { return none{}, do(req) }
}

func refuse(status int, message string) fastify.Handler[none, none] {
	return act(func(*fastify.Request) error { return web.NewError(status, message) })
}

func plugin(setUp func(app *fastify.App)) fastify.Plugin {
	return func(app *fastify.App) error { setUp(app); return nil }
}

func pass(*fastify.Request) error { return nil }

func deny(web.Handler) web.Handler {
	return web.HandlerFunc(func(*web.Exchange) error { return web.NewError(401, "") })
}

func build(t testing.TB, app *fastify.App) web.Handler {
	t.Helper()
	h, err := app.Build()
	require.NoError(t, err)
	return h
}

// logs collects what a server logs.
type logs struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logs) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logs) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func logged(t testing.TB, app *fastify.App) (*memory.Client, *logs) {
	t.Helper()
	l := new(logs)
	return memory.New(build(t, app), web.WithLogger(slog.New(slog.NewTextHandler(l, nil)))), l
}
