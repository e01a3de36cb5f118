// Package nestapp holds the example apps in the Nest style. It is not API.
package nestapp

import (
	"context"
	"net/http"
	"time"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
)

// Bench builds the bench app on a platform. The style is the name that it reports.
func Bench(style string, on nest.Platform, o model.Options) (web.Handler, error) {
	var routes []nest.Option
	for _, route := range o.ExtraRoutes() {
		routes = append(routes, nest.On(route.Method, route.Pattern, (*benchController).Hello, answerOK))
	}
	echoAnything := nest.Post("/echo", echo[schema.Value], answerOK)
	if o.NoSchema {
		echoAnything = nest.Post("/echo", echo[any], answerOK)
	}
	routes = append(routes, nest.Get("/json", (*benchController).Hello), nest.Get("/users/:id", (*benchController).User), echoAnything)
	if o.Routes != model.ThreeRoutes {
		routes = append(routes,
			nest.Get("/search/:id", (*benchController).Search),
			nest.Post("/validate", echo[model.Order], answerOK),
			nest.Post("/query", (*benchController).Query, answerOK),
			nest.Get("/static/:id", (*benchController).Static),
			nest.Get("/list", (*benchController).List))
	}
	root := &nest.Module{
		Name:        "bench",
		Imports:     []*nest.Module{identityModule(o.Identity(style))},
		Providers:   []nest.Provider{nest.Provide(newGreeter)},
		Controllers: []nest.Controller{nest.Control("/", newBenchController, routes...)},
	}
	if o.Users != nil {
		root.Imports = append(root.Imports, databaseModule(o.Users))
	}
	app, err := nest.New(root, on)
	if err != nil {
		return nil, err
	}
	return app.Build()
}

// answerOK replaces Nest's 201 for POST, so that all styles answer alike.
var answerOK = nest.WithStatus(http.StatusOK)

type greeter struct{ whom string }

func newGreeter() *greeter { return &greeter{whom: "world"} }

func (g *greeter) Greet() model.Greeting { return model.Greeting{Hello: g.whom} }

type benchController struct{ greeter *greeter }

func newBenchController(greeter *greeter) *benchController { return &benchController{greeter} }

type byID struct {
	ID string `path:"id"`
}

type search struct {
	ID string `path:"id"`
	Q  string `query:"q"`
}

func (c *benchController) Hello(context.Context, struct{}) (model.Greeting, error) {
	return c.greeter.Greet(), nil
}

func (*benchController) User(_ context.Context, in byID) (model.Ref, error) {
	return model.Ref{ID: in.ID}, nil
}

func echo[T any](_ *benchController, _ context.Context, in struct{ Body T }) (T, error) {
	return in.Body, nil
}

func (*benchController) Search(_ context.Context, in search) (model.Search, error) {
	return model.Search{ID: in.ID, Q: in.Q}, nil
}

func (*benchController) Query(_ context.Context, in struct{ Body model.Order }) (model.Order, error) {
	time.Sleep(model.QueryWait)
	return in.Body, nil
}

func (*benchController) Static(context.Context, byID) (*model.User, error) {
	return model.SampleUser(), nil
}

func (*benchController) List(context.Context, struct{}) ([]model.User, error) {
	return model.SampleUsers(), nil
}
