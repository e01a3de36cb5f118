package honotest_test

import (
	"fmt"

	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/hono/honotest"
	"github.com/lamina-http/lamina/servers/internal/harness"
)

func ExampleNew() {
	t := new(harness.ExampleT) // in a test, its *testing.T
	defer t.End()
	app := hono.New()
	app.Get("/ping", func(c *hono.Context) error { return c.Text("pong") })

	client := honotest.New(t, app)
	got := client.Get("/ping", "Accept", "text/plain")
	fmt.Println(got.Status, got.Header.Get("Content-Type"), got.Body)
	// Output: 200 text/plain; charset=UTF-8 pong
}
