package web_test

import (
	"context"
	"fmt"
	"net/http"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
)

var tenant = web.NewKey[string]("tenant")

func requireTenant(next web.Handler) web.Handler {
	return web.HandlerFunc(func(x *web.Exchange) error {
		name := x.Header("X-Tenant")
		if name == "" {
			return web.NewError(http.StatusBadRequest, "X-Tenant is missing")
		}
		tenant.Set(x, name)
		err := next.Serve(x)
		x.Vary("X-Tenant") // nothing has been sent yet
		return err
	})
}

func Example() {
	app := web.Chain(web.HandlerFunc(func(x *web.Exchange) error {
		name, _ := tenant.Get(x)
		return x.SendString(web.TypeText, "hello, "+name)
	}), requireTenant)

	client := memory.New(app)
	for _, reply := range []*memory.Response{client.Get("/", "X-Tenant", "acme"), client.Get("/")} {
		fmt.Println(reply.Status, reply.Body)
	}
	// Output:
	// 200 hello, acme
	// 400 X-Tenant is missing
}

func ExampleExchange_Stream() {
	app := web.HandlerFunc(func(x *web.Exchange) error {
		x.OnEnd(func(r web.Result) { fmt.Println("sent", r.Bytes, "bytes") })
		return x.Stream(web.TypeText, func(_ context.Context, w web.StreamWriter) error {
			for i := range 3 {
				fmt.Fprint(w, i)
				if err := w.Flush(); err != nil {
					return err
				}
			}
			return nil
		})
	})

	fmt.Println(memory.New(app).Get("/").Body)
	// Output:
	// sent 3 bytes
	// 012
}
