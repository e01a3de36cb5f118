package compress_test

import (
	"fmt"
	"strings"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/compress"
)

func Example() {
	page := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, strings.Repeat("la", 5000)) })
	reply := memory.New(web.Chain(page, compress.New(compress.Config{}))).Get("/", "Accept-Encoding", "gzip")
	fmt.Println(reply.Header.Get("Content-Encoding"), len(reply.Body) < 200)
	// Output: gzip true
}
