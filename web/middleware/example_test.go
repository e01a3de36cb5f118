package middleware_test

import (
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/accesslog"
	"github.com/lamina-http/lamina/web/middleware/bearer"
	"github.com/lamina-http/lamina/web/middleware/compress"
	"github.com/lamina-http/lamina/web/middleware/cors"
	"github.com/lamina-http/lamina/web/middleware/health"
	"github.com/lamina-http/lamina/web/middleware/requestid"
	"github.com/lamina-http/lamina/web/middleware/secure"
	"github.com/lamina-http/lamina/web/middleware/timeout"
)

func Example() {
	logger := slog.New(slog.DiscardHandler)
	crossOrigin, err := cors.New(cors.Config{Origins: []string{"https://app.example.com"}})
	if err != nil {
		log.Fatal(err)
	}
	app := fastify.New()
	app.Use(
		health.New(health.Config{}),
		requestid.New(requestid.Config{}),
		accesslog.New(accesslog.Config{Logger: logger}),
		secure.New(secure.Config{}),
		crossOrigin,
		compress.New(compress.Config{}),
	)
	app.UseAt("/api", timeout.New(10*time.Second))
	fastify.Get(app, "/api/hello", func(*fastify.Request, struct{}) (string, error) { return "hello", nil })

	h, err := app.Build()
	if err != nil {
		log.Fatal(err)
	}
	reply := memory.New(h).Get("/api/hello", "Origin", "https://app.example.com")
	fmt.Println(reply.Body, reply.Header.Get("Access-Control-Allow-Origin"), reply.Header.Get("X-Frame-Options"))
	// Output: hello https://app.example.com SAMEORIGIN
}

func Example_everyStyle() {
	headers, guard := secure.New(secure.Config{}), bearer.New(bearer.Tokens("open sesame"))

	expressApp := express.New()
	expressApp.Use(express.Adapt(headers))
	expressApp.UseAt("/admin", express.Adapt(guard))

	honoApp := hono.New()
	honoApp.Use(hono.Adapt(headers))
	honoApp.UseAt("/admin/*", hono.Adapt(guard)) // "/admin" would be that path alone

	fastifyApp := fastify.New()
	fastifyApp.Use(headers)
	fastifyApp.UseAt("/admin", guard)

	nestApp, err := nest.New(&nest.Module{Name: "app"}, fastify.New(),
		nest.UseMiddleware(headers),
		nest.UseMiddlewareAt("/admin", guard))
	if err != nil {
		log.Fatal(err)
	}

	for _, build := range []func() (web.Handler, error){expressApp.Build, honoApp.Build, fastifyApp.Build, nestApp.Build} {
		h, err := build()
		if err != nil {
			log.Fatal(err)
		}
		reply := memory.New(h).Get("/admin/users")
		fmt.Println(reply.Status, reply.Header.Get("X-Frame-Options"))
	}
	// Output:
	// 401 SAMEORIGIN
	// 401 SAMEORIGIN
	// 401 SAMEORIGIN
	// 401 SAMEORIGIN
}

func Example_metrics() {
	observe := func(route string, status int, _ time.Duration) { fmt.Println(route, status) }
	metrics := func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			start := time.Now()
			x.OnEnd(func(r web.Result) { observe(x.Route(), r.Status, time.Since(start)) })
			return next.Serve(x)
		})
	}
	app := hono.New()
	app.Get("/users/:id", func(c *hono.Context) error { return c.JSON(c.Req.Param("id")) })
	h, err := app.Build()
	if err != nil {
		log.Fatal(err)
	}
	memory.New(web.Chain(h, metrics)).Get("/users/7")
	// Output: /users/:id 200
}
