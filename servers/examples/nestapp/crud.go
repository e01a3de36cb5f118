package nestapp

import (
	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/examples/nestapp/auth"
	"github.com/lamina-http/lamina/servers/examples/nestapp/users"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/servers/openapi"
	"github.com/lamina-http/lamina/servers/openapi/docsui"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/health"
)

// CRUD builds the crud app on a platform. The style is the name that it reports.
func CRUD(style string, on nest.Platform, o model.Options) (web.Handler, error) {
	root := &nest.Module{
		Name:    "crud",
		Imports: []*nest.Module{auth.Module(o.Secret), users.Module, identityModule(o.Identity(style))},
	}
	app, err := nest.New(root, on, nest.UseMiddleware(health.New(health.Config{})))
	if err != nil {
		return nil, err
	}
	app.Use(docsui.New(app, openapi.Info{
		Title:           "Users",
		Version:         "1.0.0",
		SecuritySchemes: map[string]openapi.SecurityScheme{auth.Scheme: openapi.Bearer("JWT")},
	}))
	return app.Build()
}
