package fastify_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/web"
)

type userInput struct {
	ID int `path:"id"`
}

func findUser(_ *fastify.Request, in userInput) (aged, error) { return aged{in.ID}, nil }

func TestPassingThroughAllocatesNothing(t *testing.T) {
	through := func(next web.Handler) web.Handler { return web.HandlerFunc(next.Serve) }
	cost := func(t *testing.T, add func(*fastify.App)) float64 {
		app := fastify.New()
		for range 3 {
			add(app)
		}
		fastify.Get(app, "/users/:id", findUser)
		return styletest.Allocations(t, build(t, app), "/users/1000")
	}
	bare := cost(t, func(*fastify.App) {})
	assert.LessOrEqual(t, bare, 1.0, "the request and its exchange are one allocation")
	additions := map[string]func(*fastify.App){
		"middleware":      func(a *fastify.App) { a.Use(through) },
		"path middleware": func(a *fastify.App) { a.UseAt("/users", through) },
		"onError":         func(a *fastify.App) { a.OnError(func(*fastify.Request, error) {}) },
	}
	for _, stage := range stages {
		additions[stage.name] = func(a *fastify.App) { stage.add(a, pass) }
	}
	for name, add := range additions {
		t.Run(name, func(t *testing.T) { assert.Equal(t, bare, cost(t, add)) })
	}
}

func BenchmarkBuild1000Routes(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		app := fastify.New()
		app.OnRequest(pass)
		for i := range 200 {
			app.RegisterAt(fmt.Sprintf("/resource%d", i), plugin(func(a *fastify.App) {
				a.PreHandler(pass)
				fastify.Get(a, "/", say([]aged{}))
				fastify.Post(a, "/", echo[aged], fastify.WithStatus(201))
				fastify.Get(a, "/:id", findUser)
				fastify.Put(a, "/:id", echo[aged])
				fastify.Delete(a, "/:id", findUser)
			}))
		}
		build(b, app)
	}
}
