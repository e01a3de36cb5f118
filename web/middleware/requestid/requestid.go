// Package requestid gives each request an id and returns it in a header.
package requestid

import (
	"crypto/rand"
	"strings"

	"github.com/lamina-http/lamina/web"
)

// Config sets up the ids. The zero value is ready.
type Config struct {
	// Header defaults to X-Request-Id.
	Header string
	// TrustIncoming keeps an id that came with the request, if it is at most
	// 128 letters, digits and "-_.:=+/". Set it behind a proxy that assigns ids.
	TrustIncoming bool
	// Generate defaults to 26 random characters.
	Generate func() string
}

var key = web.NewKey[string]("request id")

// Get returns the request's id, or "" if the middleware has not run.
func Get(request web.Carrier) string {
	id, _ := key.Get(request)
	return id
}

// New returns the middleware.
func New(config Config) web.Middleware {
	if config.Header == "" {
		config.Header = "X-Request-Id"
	}
	if config.Generate == nil {
		config.Generate = rand.Text
	}
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			var id string
			if config.TrustIncoming {
				id = x.Header(config.Header)
			}
			if !wellFormed(id) {
				id = config.Generate()
			}
			key.Set(x, id)
			x.SetHeader(config.Header, id)
			return next.Serve(x)
		})
	}
}

func wellFormed(id string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:=+/"
	return id != "" && len(id) <= 128 && strings.Trim(id, allowed) == ""
}
