package memory_test

import (
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
)

func Example() {
	app := web.HandlerFunc(func(x *web.Exchange) error {
		return x.SendString(web.TypeText, x.Header("X-Greeting")+", "+x.Query("name"))
	})

	reply := memory.New(app).Get("/?name=Ada", "X-Greeting", "Hello")
	fmt.Println(reply.Status, reply.Body)
	// Output: 200 Hello, Ada
}
