// Package examples builds the same two apps in every style: the bench app, which
// the benchmark loads, and the crud app. Read its sub-packages to see each style
// in use. None of this is API, and it may change at any time.
package examples

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lamina-http/lamina/servers/examples/expressapp"
	"github.com/lamina-http/lamina/servers/examples/fastifyapp"
	"github.com/lamina-http/lamina/servers/examples/honoapp"
	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/examples/nestapp"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
)

// Styles lists the names that [New] takes.
var Styles = []string{"express", "fastify", "hono", "nest-express", "nest-fastify"}

type builder func(model.Options) (web.Handler, error)

// New builds an example app in a style.
func New(style string, o model.Options) (web.Handler, error) {
	var bench, crud builder
	switch style {
	case "express":
		bench, crud = expressapp.Bench, expressapp.CRUD
	case "fastify":
		bench, crud = fastifyapp.Bench, fastifyapp.CRUD
	case "hono":
		bench, crud = honoapp.Bench, honoapp.CRUD
	case "nest-express":
		bench, crud = onPlatform(style, expressapp.Platform(o))
	case "nest-fastify":
		bench, crud = onPlatform(style, fastifyapp.Platform(o))
	default:
		return nil, fmt.Errorf("unknown style %q; use one of %s", style, strings.Join(Styles, ", "))
	}
	switch {
	case o.App == "" || o.App == "bench":
		return bench(o)
	case o.App != "crud":
		return nil, fmt.Errorf("unknown app %q; use bench or crud", o.App)
	case len(o.Secret) == 0:
		return nil, errors.New("the crud app needs a key to check tokens with; set LAMINA_JWT_SECRET")
	case o.NoSchema:
		return nil, errors.New("the crud app checks its input with the compiled codecs, so it cannot run without schemas")
	}
	return crud(o)
}

func onPlatform(style string, on nest.Platform) (bench, crud builder) {
	return func(o model.Options) (web.Handler, error) { return nestapp.Bench(style, on, o) },
		func(o model.Options) (web.Handler, error) { return nestapp.CRUD(style, on, o) }
}
