// Package etag tags replies and answers 304 to clients that already hold them.
package etag

import (
	"net/http"

	"github.com/lamina-http/lamina/internal/etag"
	"github.com/lamina-http/lamina/web"
)

// New returns middleware that gives each 200 reply to GET or HEAD a weak tag,
// unless it has one. A stream is not tagged, but a tag of its own is honoured.
func New() web.Middleware {
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			err := next.Serve(x)
			if method := x.Method(); err != nil || x.Status() != http.StatusOK || method != http.MethodGet && method != http.MethodHead {
				return err
			}
			etag.Tag(x)
			if etag.Fresh(x) {
				x.SetStatus(http.StatusNotModified)
			}
			return nil
		})
	}
}
