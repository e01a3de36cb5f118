package etag_test

import (
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/etag"
)

func Example() {
	ok := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") })
	client := memory.New(web.Chain(ok, etag.New()))
	tag := client.Get("/").Header.Get("ETag")
	fmt.Println(client.Get("/", "If-None-Match", tag).Status)
	// Output: 304
}
