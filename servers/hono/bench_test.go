package hono_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/internal/styletest"
)

// BenchmarkBuild1000Routes has a budget of 50 ms.
func BenchmarkBuild1000Routes(b *testing.B) {
	ok := say("ok")
	for b.Loop() {
		app := hono.New()
		for i := range 200 {
			app.Route(fmt.Sprintf("/resource%d", i), newApp(func(sub *hono.App) {
				sub.Use(ctx.Next)
				sub.Get("/", ok)
				sub.Post("/", hono.Validator[named](sub, hono.TargetJSON), ok)
				sub.Get("/:id", ok)
				sub.Delete("/:id{[0-9]+}", ok)
				sub.Get("/:id/parts/:part?", ok)
			}))
		}
		_, err := app.Build()
		require.NoError(b, err)
	}
}

func BenchmarkRequest(b *testing.B) {
	user := &struct{ Name string }{"Ada"}
	show := func(c *hono.Context) error { return c.JSON(user) }
	app := hono.New()
	app.Get("/users/:id", show)
	app.Use((*hono.Context).Next)
	app.Get("/wrapped/:id", show)
	h, err := app.Build()
	require.NoError(b, err)
	b.Run("route", func(b *testing.B) { styletest.Benchmark(b, h, "/users/7") })
	b.Run("middleware", func(b *testing.B) { styletest.Benchmark(b, h, "/wrapped/7") })
}
