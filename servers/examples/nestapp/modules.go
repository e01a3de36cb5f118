package nestapp

import (
	"context"

	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/nest"
)

func identityModule(identity model.Identity) *nest.Module {
	return &nest.Module{
		Name:      "identity",
		Providers: []nest.Provider{nest.Value(identity)},
		Controllers: []nest.Controller{
			nest.Control("/__whoami", newIdentityController, nest.Get("/", (*identityController).Show), nest.WithHidden()),
		},
	}
}

type identityController struct{ identity model.Identity }

func newIdentityController(identity model.Identity) *identityController {
	return &identityController{identity}
}

func (c *identityController) Show(context.Context, struct{}) (model.Identity, error) {
	return c.identity, nil
}

func databaseModule(users model.UserSource) *nest.Module {
	return &nest.Module{
		Name:      "database",
		Providers: []nest.Provider{nest.Value(users)},
		Controllers: []nest.Controller{nest.Control("/db", newDatabaseController,
			nest.Get("/users/:id", (*databaseController).Find),
			nest.Get("/list", (*databaseController).List),
		)},
	}
}

type databaseController struct{ users model.UserSource }

func newDatabaseController(users model.UserSource) *databaseController {
	return &databaseController{users}
}

func (c *databaseController) Find(ctx context.Context, in byID) (model.User, error) {
	return c.users.ByID(ctx, model.ParseID(in.ID))
}

func (c *databaseController) List(ctx context.Context, _ struct{}) ([]model.User, error) {
	return c.users.List(ctx)
}
