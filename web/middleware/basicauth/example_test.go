package basicauth_test

import (
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/basicauth"
)

func Example() {
	whoami := web.HandlerFunc(func(x *web.Exchange) error { return x.SendString(web.TypeText, basicauth.User(x)) })
	client := memory.New(web.Chain(whoami, basicauth.New("admin area", basicauth.Users(map[string]string{"root": "pw"}))))
	fmt.Println(client.Get("/", "Authorization", "Basic cm9vdDpwdw==").Body, client.Get("/").Status)
	// Output: root 401
}
