package bodylimit_test

import (
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/bodylimit"
)

func Example() {
	ok := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") })
	reply := memory.New(web.Chain(ok, bodylimit.New(4))).Post("/", "text/plain", "12345")
	fmt.Println(reply.Status, reply.Body)
	// Output: 413 the request body is larger than 4 bytes
}
