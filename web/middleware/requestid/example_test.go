package requestid_test

import (
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/requestid"
)

func Example() {
	show := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, requestid.Get(x)) })
	app := web.Chain(show, requestid.New(requestid.Config{TrustIncoming: true}))
	fmt.Println(memory.New(app).Get("/", "X-Request-Id", "abc-123").Body)
	// Output: abc-123
}
