package signedcookie_test

import (
	"fmt"
	"log"
	"net/http"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/signedcookie"
)

func Example() {
	secret := []byte("read 32 random bytes from a vault")
	signer, err := signedcookie.New(signedcookie.Config{Secrets: [][]byte{secret}})
	if err != nil {
		log.Fatal(err)
	}
	client := memory.New(web.HandlerFunc(func(x *web.Exchange) error {
		theme, _ := signer.Get(x, "theme")
		if err := signer.Set(x, http.Cookie{Name: "theme", Value: "dark", HttpOnly: true, Secure: true}); err != nil {
			return err
		}
		return x.SendString(web.TypeText, theme)
	}))
	cookie := client.Get("/").Header.Get("Set-Cookie")
	fmt.Printf("%q %q\n", client.Get("/", "Cookie", cookie).Body, client.Get("/", "Cookie", "theme=dark").Body)
	// Output: "dark" ""
}
