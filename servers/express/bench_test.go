package express_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/internal/styletest"
)

// BenchmarkBuild1000Routes has a budget of 50 ms.
func BenchmarkBuild1000Routes(b *testing.B) {
	for b.Loop() {
		app := express.New()
		for i := range 200 {
			path := fmt.Sprintf("/resource%d", i)
			app.UseAt(path, pass("seen"))
			app.Get(path, end)
			app.Post(path, express.JSON(), end)
			app.UseRouter(path+"/:id", router(func(r *express.Router) {
				r.Get("/", end)
				r.Delete("/", end)
				r.Get("/parts{/:part}", end)
			}))
		}
		_, err := app.Build()
		require.NoError(b, err)
	}
}

func BenchmarkRequest(b *testing.B) {
	user := &struct{ Name string }{"Ada"}
	show := func(_ *express.Request, res *express.Response) error { return res.JSON(user) }
	for name, etag := range map[string]bool{"default": true, "lean": false} {
		app, api := express.New(express.WithETag(etag), express.WithPoweredBy(etag)), express.NewRouter()
		app.Use(express.JSON())
		app.Get("/users/:id", show)
		api.Get("/users/:id", show)
		app.UseRouter("/api", api)
		h, err := app.Build()
		require.NoError(b, err)
		b.Run(name+"/route", func(b *testing.B) { styletest.Benchmark(b, h, "/users/7") })
		b.Run(name+"/mounted", func(b *testing.B) { styletest.Benchmark(b, h, "/api/users/7") })
	}
}
