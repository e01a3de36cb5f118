package middleware_test

import (
	"fmt"
	"log"
	"log/slog"
	"time"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/web/middleware/accesslog"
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
