package fastify_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/fastify/fastifytest"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/web"
)

func TestWhatAPluginAddsReachesOnlyItselfAndItsChildren(t *testing.T) {
	key := web.NewKey[string]("key")
	csv := textParser(func(string) (schema.Value, error) { return schema.Object().With("age", schema.Int(1)), nil })
	teapot := func(req *fastify.Request) error { return req.Reply().Code(418).Send(nil) }
	for name, c := range map[string]struct {
		add                     func(*fastify.App)
		path, contentType, body string
		inside, outside         int
	}{
		"a hook":              {func(a *fastify.App) { a.OnRequest(teapot) }, "/", typeJSON, `{"age":1}`, 418, 200},
		"middleware":          {func(a *fastify.App) { a.Use(deny) }, "/", typeJSON, `{"age":1}`, 401, 200},
		"a decoration":        {func(a *fastify.App) { fastify.Decorate(a, key, "") }, "/", typeJSON, `{"age":1}`, 202, 200},
		"a parser":            {func(a *fastify.App) { a.AddContentTypeParser("x/csv", csv) }, "/", "x/csv", "1", 200, 415},
		"forms":               {(*fastify.App).AcceptForms, "/", "application/x-www-form-urlencoded", "age=1", 200, 415},
		"a not-found handler": {func(a *fastify.App) { a.SetNotFoundHandler(teapot) }, "/missing", typeJSON, "{}", 418, 404},
		"an error handler": {func(a *fastify.App) {
			a.SetErrorHandler(func(_ error, req *fastify.Request) error { return teapot(req) })
		}, "/", typeJSON, "{}", 418, 400},
		"an onRoute hook": {func(a *fastify.App) {
			a.OnRoute(func(r *fastify.Route) { r.Apply(fastify.WithStatus(201)) })
		}, "/", typeJSON, `{"age":1}`, 201, 200},
	} {
		route := plugin(func(a *fastify.App) {
			fastify.Post(a, "/", func(req *fastify.Request, _ struct{ Body aged }) (none, error) {
				if _, found := fastify.Decoration(req.App(), key); found {
					req.Reply().Code(202)
				}
				return none{}, nil
			})
		})
		app := fastify.New()
		app.RegisterAt("/own", func(own *fastify.App) error {
			c.add(own)
			own.RegisterAt("/child", route)
			return route(own)
		})
		app.RegisterAt("/sibling", route)
		assert.NoError(t, route(app))
		client := fastifytest.New(t, app)
		for prefix, want := range map[string]int{"/own": c.inside, "/own/child": c.inside, "/sibling": c.outside, "": c.outside} {
			assert.Equal(t, want, client.Post(prefix+c.path, c.contentType, c.body).Status, "%s at %q", name, prefix)
		}
	}
}

func TestDecorationsAreToldApartByKeyAndTheNearestWins(t *testing.T) {
	first, namesake, nothing := web.NewKey[int]("n"), web.NewKey[int]("n"), web.NewKey[error]("nil")
	show := func(a *fastify.App) string {
		return fmt.Sprintln(fastify.Decoration(a, first)) + fmt.Sprintln(fastify.Decoration(a, namesake)) + fmt.Sprint(fastify.Decoration(a, nothing))
	}
	app := fastify.New()
	fastify.Decorate(app, first, 1)
	app.Register(plugin(func(child *fastify.App) {
		fastify.Decorate(child, first, 2)
		fastify.Decorate(child, nothing, nil)
		assert.Equal(t, "2 true\n0 false\n<nil> true", show(child))
	}))
	assert.Equal(t, "1 true\n0 false\n<nil> false", show(app))
}

func TestNoSpellingOfAPathSkipsItsGuard(t *testing.T) {
	guard := func(name string) web.Middleware {
		return func(next web.Handler) web.Handler {
			return web.HandlerFunc(func(x *web.Exchange) error {
				x.AddHeader(styletest.HeaderGuard, name)
				return next.Serve(x)
			})
		}
	}
	secret := func(name string) fastify.Handler[none, none] {
		return act(func(req *fastify.Request) error { return req.Reply().Header(styletest.HeaderSecret, name).Send(nil) })
	}
	for name, options := range map[string][]fastify.Option{"strict": nil, "lenient": {fastify.WithIgnoreCase(), fastify.WithIgnoreTrailingSlash()}} {
		t.Run(name, func(t *testing.T) {
			app := fastify.New(options...)
			app.UseAt("/admin", guard("admin"))
			app.UseAt("/teams/:team/keys", guard("keys"))
			app.UseAt("/tasks", guard("tasks"))
			fastify.All(app, "/admin", secret("admin"))
			fastify.Get(app, "/admin/users/:id?", secret("admin"))
			fastify.Get(app, "/teams/:id/keys/*", secret("keys"))
			app.Mount("/tasks", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(styletest.HeaderSecret, "tasks") }))
			app.RegisterAt("/desk", plugin(func(desk *fastify.App) {
				desk.OnRequest(func(req *fastify.Request) error { req.Reply().Header(styletest.HeaderGuard, "desk"); return nil })
				fastify.Get(desk, "/", secret("desk"))
			}))
			styletest.CheckGuards(t, build(t, app), []string{"/admin", "/admin/users/1", "/teams/a/keys/b/c", "/tasks/1", "/desk"})
		})
	}
}
