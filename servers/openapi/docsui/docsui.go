// Package docsui serves an app's OpenAPI document and shows it with Swagger UI.
//
// The UI is embedded, compressed, in the programs that import this package. It
// loads nothing from another host, and nothing is read or built before the
// first request for it.
package docsui

import (
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/lamina-http/lamina/internal/etag"
	"github.com/lamina-http/lamina/servers/openapi"
	"github.com/lamina-http/lamina/web"
)

// App describes itself, as those of the Fastify and Nest styles do.
type App interface {
	OpenAPI(info openapi.Info) ([]byte, error)
}

// New returns middleware that answers GET /openapi.json, /docs and the UI's
// files below /docs. Scope it to a path to put all of them below that path.
//
// The app is asked for its document once, at the first request, so routes may
// still be added after this call. A mistake in the document is logged and
// answered with status 500.
func New(app App, info openapi.Info) web.Middleware {
	document := sync.OnceValues(func() ([]byte, error) { return app.OpenAPI(info) })
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			path := x.Path()
			if x.Method() != http.MethodGet && x.Method() != http.MethodHead ||
				!strings.Contains(path, "/docs") && !strings.HasSuffix(path, "/openapi.json") {
				return next.Serve(x)
			}
			// Only these very spellings are answered, so a guard on any of them cannot be missed.
			switch strings.TrimPrefix(path, strings.TrimSuffix(x.MountPath(), "/")) {
			case "/openapi.json":
				body, err := document()
				if err != nil {
					return fmt.Errorf("writing the OpenAPI document: %w", err)
				}
				return sendTagged(x, web.TypeJSON, body)
			case "/docs":
				x.SetHeader("Content-Security-Policy", policy(info))
				return sendTagged(x, web.TypeHTML, page(info.Title))
			case "/docs/":
				return x.Redirect(http.StatusFound, "../docs")
			case "/docs/start.js":
				return sendTagged(x, typeScript, []byte(startScript))
			case "/docs/swagger-ui-bundle.js":
				return sendAsset(x, typeScript, "swagger-ui-bundle.js.gz")
			case "/docs/swagger-ui.css":
				return sendAsset(x, "text/css; charset=utf-8", "swagger-ui.css.gz")
			}
			return next.Serve(x)
		})
	}
}

const typeScript = "text/javascript; charset=utf-8"

// sendTagged lets a browser keep the body for as long as it has not changed.
func sendTagged(x *web.Exchange, contentType string, body []byte) error {
	if unchanged(x, body) {
		return x.Send("", nil)
	}
	return x.Send(contentType, body)
}

func unchanged(x *web.Exchange, content []byte) bool {
	tag := etag.Weak(content)
	x.SetHeader("ETag", tag)
	x.SetHeader("Cache-Control", "no-cache")
	if !etag.Matches(x.Header("If-None-Match"), tag) {
		return false
	}
	x.SetStatus(http.StatusNotModified)
	return true
}
