package fastifyapp

import (
	"net/http"

	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/health"
	"github.com/lamina-http/lamina/web/middleware/jwt"
)

// CRUD builds the crud app.
func CRUD(o model.Options) (web.Handler, error) {
	app := Platform(o)
	app.Use(health.New(health.Config{}))
	app.RegisterAt("/users", userRoutes(model.NewAccounts(), o.Secret))
	addWhoami(app, o)
	return app.Build()
}

func userRoutes(accounts *model.Accounts, secret []byte) fastify.Plugin {
	return func(app *fastify.App) error {
		authenticate, err := jwt.New(jwt.Config{Secret: secret})
		if err != nil {
			return err
		}
		fastify.Post(app, "", func(_ *fastify.Request, in struct{ Body model.NewAccount }) (model.Account, error) {
			return accounts.Create(in.Body)
		}, fastify.WithStatus(http.StatusCreated))

		fastify.Get(app, "", func(*fastify.Request, struct{}) ([]model.Account, error) { return accounts.List(), nil })

		fastify.Get(app, "/:id", func(_ *fastify.Request, in byID) (model.Account, error) { return accounts.Find(in.ID) })

		fastify.Delete(app, "/:id", func(_ *fastify.Request, in byID) (struct{}, error) {
			return struct{}{}, accounts.Delete(in.ID)
		}, fastify.WithStatus(http.StatusNoContent), fastify.WithMiddleware(authenticate, jwt.RequireClaim("role", "admin")))
		return nil
	}
}
