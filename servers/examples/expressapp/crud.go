package expressapp

import (
	"net/http"

	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/health"
	"github.com/lamina-http/lamina/web/middleware/jwt"
)

// CRUD builds the crud app.
func CRUD(o model.Options) (web.Handler, error) {
	authenticate, err := jwt.New(jwt.Config{Secret: o.Secret})
	if err != nil {
		return nil, err
	}
	accounts := model.NewAccounts()

	users := express.NewRouter()
	users.Post("/", func(req *express.Request, res *express.Response) error {
		body, err := express.Bind[model.NewAccount](req)
		if err != nil {
			return err
		}
		account, err := accounts.Create(body)
		if err != nil {
			return err
		}
		return res.Status(http.StatusCreated).JSON(account)
	})
	users.Get("/", func(_ *express.Request, res *express.Response) error { return res.JSON(accounts.List()) })
	users.Get("/:id", func(req *express.Request, res *express.Response) error {
		account, err := accounts.Find(req.Param("id"))
		if err != nil {
			return err
		}
		return res.JSON(account)
	})
	users.Delete("/:id", express.Adapt(authenticate), express.Adapt(jwt.RequireClaim("role", "admin")),
		func(req *express.Request, res *express.Response) error {
			if err := accounts.Delete(req.Param("id")); err != nil {
				return err
			}
			return res.Status(http.StatusNoContent).End()
		})

	app := Platform(o)
	app.Use(express.Adapt(health.New(health.Config{})), express.JSON())
	app.UseRouter("/users", users)
	app.Get("/__whoami", func(_ *express.Request, res *express.Response) error { return res.JSON(o.Identity("express")) })
	return app.Build()
}
