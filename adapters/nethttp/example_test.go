package nethttp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/lamina-http/lamina/adapters/nethttp"
	"github.com/lamina-http/lamina/web"
)

var app = web.HandlerFunc(func(x *web.Exchange) error {
	return x.SendString(web.TypeText, "you asked for "+x.Path())
})

func ExampleHandler() {
	mux := http.NewServeMux()
	mux.Handle("/api/", http.StripPrefix("/api", nethttp.Handler(app)))

	reply := httptest.NewRecorder()
	mux.ServeHTTP(reply, httptest.NewRequest("GET", "/api/users", nil))
	fmt.Println(reply.Body)
	// Output: you asked for /users
}

func ExampleServe() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := nethttp.Serve(ctx, ":3000", app, web.WithShutdownDelay(5*time.Second)); err != nil {
		log.Print(err)
	}
}
