package fast_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/lamina-http/lamina/adapters/fast"
	"github.com/lamina-http/lamina/web"
)

func ExampleServe() {
	app := web.HandlerFunc(func(x *web.Exchange) error {
		return x.SendString(web.TypeText, "hello\n")
	})
	ctx, stop := context.WithCancel(context.Background())
	visit := func(addr net.Addr) {
		defer stop()
		if reply, err := http.Get("http://" + addr.String()); err == nil {
			defer reply.Body.Close()
			_, _ = io.Copy(os.Stdout, reply.Body)
		}
	}
	err := fast.Serve(ctx, "127.0.0.1:0", app, web.WithOnListen(func(addr net.Addr) { go visit(addr) }))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("drained")
	// Output:
	// hello
	// drained
}
