package hono_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/internal/styletest"
)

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
