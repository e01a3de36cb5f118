package expresstest_test

import (
	"fmt"

	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/express/expresstest"
	"github.com/lamina-http/lamina/servers/internal/harness"
)

func ExampleNew() {
	t := new(harness.ExampleT) // in a test, its *testing.T
	defer t.End()
	app := express.New()
	app.Get("/ping", func(_ *express.Request, res *express.Response) error { return res.Text("pong") })

	client := expresstest.New(t, app)
	got := client.Get("/ping", "Accept", "text/plain")
	fmt.Println(got.Status, got.Header.Get("Content-Type"), got.Body)
	// Output: 200 text/plain; charset=utf-8 pong
}
