package cors_test

import (
	"fmt"
	"log"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/cors"
)

func Example() {
	ok := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") })
	allow, err := cors.New(cors.Config{Origins: []string{"https://app.example.com"}, Credentials: true})
	if err != nil {
		log.Fatal(err)
	}
	reply := memory.New(web.Chain(ok, allow)).Get("/", "Origin", "https://app.example.com")
	fmt.Println(reply.Header.Get("Access-Control-Allow-Origin"))
	// Output: https://app.example.com
}
