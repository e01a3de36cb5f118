package health_test

import (
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/health"
)

func Example() {
	ok := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") })
	client := memory.New(web.Chain(ok, health.New(health.Config{})))
	fmt.Println(client.Get("/livez").Status, client.Get("/readyz").Status)
	// Output: 200 200
}
