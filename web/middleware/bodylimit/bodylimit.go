// Package bodylimit changes the size past which request bodies are refused.
package bodylimit

import (
	"fmt"
	"net/http"

	"github.com/lamina-http/lamina/web"
)

// New returns middleware that raises or lowers the limit to maxBytes, both as
// sent and after decompression. A body that declares more is refused with 413
// at once, so scope the middleware to give one route more than the others.
// A limit of zero or less admits no body.
func New(maxBytes int64) web.Middleware {
	maxBytes = max(maxBytes, 0)
	tooLarge := &web.Error{Status: http.StatusRequestEntityTooLarge, Code: web.CodeBodyTooLarge,
		Message: fmt.Sprintf("the request body is larger than %d bytes", maxBytes)}
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			x.SetBodyLimit(maxBytes)
			if x.ContentLength() > maxBytes {
				return tooLarge
			}
			return next.Serve(x)
		})
	}
}
