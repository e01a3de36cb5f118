package bearer_test

import (
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/bearer"
)

func Example() {
	ok := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") })
	client := memory.New(web.Chain(ok, bearer.New(bearer.Tokens("key-1"))))
	fmt.Println(client.Get("/", "Authorization", "Bearer key-1").Status, client.Get("/").Status)
	// Output: 200 401
}
