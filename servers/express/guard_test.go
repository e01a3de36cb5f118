package express_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/internal/styletest"
)

func TestNoSpellingOfAPathMissesItsGuard(t *testing.T) {
	guard := func(name string) express.Handler {
		return func(req request, res response) error {
			res.Append(styletest.HeaderGuard, name)
			return req.Next()
		}
	}
	secret := func(name string) express.Handler {
		return func(_ request, res response) error { return res.Set(styletest.HeaderSecret, name).End() }
	}
	secrets := func(name string, patterns ...string) *express.Router {
		return router(func(r *express.Router) {
			for _, pattern := range patterns {
				r.All(pattern, secret(name))
			}
		})
	}
	fill := func(app *express.App) {
		app.Get("/public", end)
		app.UseAt("/admin", guard("prefix"))
		app.UseAt("/api/v1/keys", guard("above two mounts"))
		app.UseAt("/orgs/:org/keys", guard("parameter"))
		app.Get("/exact/desk", guard("route"))
		app.UseAt("/mounted/desk", guard("standard handler"))
		// Even an app that shrugs off every error must not run a handler whose guard was skipped.
		app.UseError(func(_ error, req request, _ response) error { return req.Next() })

		app.UseRouter("/admin", secrets("prefix", "/", "/users/:id", "/files/*rest"))
		app.UseRouter("/api", router(func(api *express.Router) {
			api.UseRouter("/v1", secrets("above two mounts", "/keys", "/keys/:id"))
			api.UseRouter("/", router(func(v2 *express.Router) { v2.UseAt("/v2/keys", guard("in a sibling")) }))
		}))
		app.All("/api/v2/keys{/:id}", secret("in a sibling"))
		app.UseRouter("/orgs/:name", secrets("parameter", "/keys/:id"))
		app.UseRouter("/exact", router(func(r *express.Router) { r.Get("/desk", secret("route")) }))
		app.UseRouter("/own", router(func(r *express.Router) {
			r.Use(guard("router"))
			r.UseRouter("/:kind", secrets("router", "/", "/:id"))
		}))
		mux := http.NewServeMux()
		mux.HandleFunc("/mounted/desk", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(styletest.HeaderSecret, "standard handler")
		})
		app.Mount("/mounted", mux)
	}
	for name, options := range map[string][]express.Option{
		"default": nil, "strict": {express.WithCaseSensitiveRouting(), express.WithStrictRouting()},
	} {
		t.Run(name, func(t *testing.T) {
			h, err := made(fill, options...)()
			require.NoError(t, err)
			styletest.CheckGuards(t, h, []string{"/admin", "/admin/users/7", "/admin/files/a/b", "/api/v1/keys", "/api/v1/keys/7",
				"/api/v2/keys", "/api/v2/keys/7", "/orgs/acme/keys/7", "/exact/desk", "/own/books", "/own/books/7", "/mounted/desk"})
		})
	}
}
