// Package health answers the liveness and readiness probes of a load balancer
// or of Kubernetes.
package health

import (
	"cmp"
	"context"
	"net/http"

	"github.com/lamina-http/lamina/web"
)

// Config sets up the probes. The zero value is ready.
type Config struct {
	// LivePath defaults to "/livez". It answers 200 as long as the process serves.
	LivePath string
	// ReadyPath defaults to "/readyz". It answers 503 from the start of a
	// shutdown, or while Ready fails.
	ReadyPath string
	// Ready checks what the app depends on. Its error is logged, not sent.
	Ready func(ctx context.Context) error
}

// New returns middleware that answers GET and HEAD on the two paths. Put it
// first, so that probes meet no authentication and no rate limit.
//
// The paths are whole paths, also under a mount. Only an adapter's Serve knows
// of a shutdown: on a server of your own, make Ready fail.
func New(config Config) web.Middleware {
	live, ready := cmp.Or(config.LivePath, "/livez"), cmp.Or(config.ReadyPath, "/readyz")
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			path := x.Path()
			if path != live && path != ready || x.Method() != http.MethodGet && x.Method() != http.MethodHead {
				return next.Serve(x)
			}
			x.SetRoute(path)
			x.SetHeader("Cache-Control", "no-store")
			if path == ready {
				if x.Conn().Draining {
					return web.NewError(http.StatusServiceUnavailable, "shutting down")
				}
				if config.Ready != nil {
					if err := config.Ready(x.Context()); err != nil {
						return &web.Error{Status: http.StatusServiceUnavailable, Message: "not ready", Cause: err}
					}
				}
			}
			return x.SendString(web.TypeText, "ok")
		})
	}
}
