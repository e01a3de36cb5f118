package proxy_test

import (
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/proxy"
)

func Example() {
	behindProxy, err := proxy.New(proxy.Config{Trusted: []string{"loopback"}})
	if err != nil {
		log.Fatal(err)
	}
	show := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, x.Client().IP) })
	req := httptest.NewRequest("GET", "/", nil)
	req.RemoteAddr = "127.0.0.1:4000"
	req.Header.Set("X-Forwarded-For", "198.51.100.1, 203.0.113.9")
	fmt.Println(memory.New(web.Chain(show, behindProxy)).Do(req).Body)
	// Output: 203.0.113.9
}
