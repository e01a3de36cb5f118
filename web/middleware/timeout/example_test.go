package timeout_test

import (
	"fmt"
	"time"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/timeout"
)

func Example() {
	slow := web.HandlerFunc(func(x *web.Exchange) error {
		<-x.Context().Done()
		return x.Context().Err()
	})
	reply := memory.New(web.Chain(slow, timeout.New(time.Millisecond))).Get("/")
	fmt.Println(reply.Status, reply.Body)
	// Output: 503 the request took longer than 1ms
}
