package fastifytest_test

import (
	"fmt"

	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/fastify/fastifytest"
	"github.com/lamina-http/lamina/servers/internal/harness"
)

func Example() {
	t := new(harness.ExampleT) // a test passes its own t
	defer t.End()

	app := fastify.New()
	fastify.Get(app, "/hello", func(req *fastify.Request, _ struct{}) (string, error) {
		return "hello, " + req.Header("X-Name"), nil
	})

	client := fastifytest.New(t, app)
	reply := client.Get("/hello", "X-Name", "Ada")
	fmt.Println(reply.Status, reply.Body)
	// Output: 200 hello, Ada
}
