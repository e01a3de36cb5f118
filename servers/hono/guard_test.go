package hono_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/internal/styletest"
)

func TestNoSpellingOfAPathMissesItsGuard(t *testing.T) {
	guard := func(name string) hono.Handler {
		return func(c ctx) error { return c.AppendHeader(styletest.HeaderGuard, name).Next() }
	}
	secret := func(name string) hono.Handler {
		return func(c ctx) error { return c.Header(styletest.HeaderSecret, name).Empty(200) }
	}
	secrets := func(name string, patterns ...string) *hono.App {
		return newApp(func(app *hono.App) {
			for _, pattern := range patterns {
				app.All(pattern, secret(name))
			}
		})
	}
	guarded := func(name string) *hono.App {
		return newApp(func(app *hono.App) {
			app.Use(guard(name))
			app.Route("/", secrets(name, "/", "/:id"))
		})
	}
	fill := func(app *hono.App) {
		app.Get("/public", say("public"))
		app.UseAt("/admin/*", guard("prefix"))
		app.UseAt("/api/v1/keys/*", guard("above two sub-apps"))
		app.UseAt("/orgs/:org/keys/*", guard("parameter"))
		app.UseAt("/exact/desk", guard("exact"))
		app.UseAt("/mounted/desk/*", guard("standard handler"))
		app.OnError(func(_ error, c ctx) error { return c.Next() })

		app.Route("/admin", secrets("prefix", "/", "/users/:id?", "/files/*"))
		app.Route("/api", newApp(func(api *hono.App) { api.Route("/v1", secrets("above two sub-apps", "/keys", "/keys/:id")) }))
		app.BasePath("/orgs/:name").Route("/keys", secrets("parameter", "/:id{[0-9]+}"))
		app.Route("/exact", secrets("exact", "/desk"))
		app.Route("/own/:kind", guarded("sub-app"))
		app.Route("/slash/", guarded("trailing slash"))
		app.Route("/wild/*", guarded("wildcard"))
		app.Route("/span/:path{.+}", guarded("spanning parameter"))
		mux := http.NewServeMux()
		mux.HandleFunc("/mounted/desk", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(styletest.HeaderSecret, "standard handler")
		})
		app.Mount("/mounted", mux)
	}
	for name, options := range map[string][]hono.Option{"default": nil, "loose": {hono.WithIgnoreTrailingSlash()}} {
		t.Run(name, func(t *testing.T) {
			h, err := made(fill, options...)()
			require.NoError(t, err)
			styletest.CheckGuards(t, h, []string{"/admin", "/admin/users", "/admin/users/7", "/admin/files/a/b", "/api/v1/keys", "/api/v1/keys/7",
				"/orgs/acme/keys/7", "/exact/desk", "/own/books", "/own/books/7", "/slash/", "/slash/7", "/wild", "/wild/a/7", "/span/a/b", "/mounted/desk"})
		})
	}
}
