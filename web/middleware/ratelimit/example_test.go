package ratelimit_test

import (
	"fmt"
	"log"
	"time"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/ratelimit"
)

func Example() {
	ok := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") })
	store, err := ratelimit.NewMemoryStore(ratelimit.MemoryConfig{Requests: 2, Period: time.Hour})
	if err != nil {
		log.Fatal(err)
	}
	limit, err := ratelimit.New(ratelimit.Config{Store: store})
	if err != nil {
		log.Fatal(err)
	}
	client := memory.New(web.Chain(ok, limit))
	fmt.Println(client.Get("/").Status, client.Get("/").Status, client.Get("/").Status)
	// Output: 200 200 429
}
