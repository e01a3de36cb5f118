package secure_test

import (
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/secure"
)

func Example() {
	ok := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") })
	app := web.Chain(ok, secure.New(secure.Config{Headers: map[string]string{"X-Frame-Options": "DENY"}}))
	reply := memory.New(app).Get("/")
	fmt.Println(reply.Header.Get("X-Frame-Options"), reply.Header.Get("X-Content-Type-Options"))
	// Output: DENY nosniff
}
