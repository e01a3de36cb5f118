package static_test

import (
	"fmt"
	"testing/fstest"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/static"
)

func Example() {
	missing := web.HandlerFunc(func(*web.Exchange) error { return web.NewError(404, "") })
	files := fstest.MapFS{"notes.txt": {Data: []byte("0123456789")}}
	client := memory.New(web.Chain(missing, static.New(files, static.Config{Prefix: "/assets"})))
	reply := client.Get("/assets/notes.txt", "Range", "bytes=2-4")
	fmt.Println(reply.Status, reply.Body)
	// Output: 206 234
}
