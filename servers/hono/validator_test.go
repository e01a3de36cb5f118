package hono_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/hono/honotest"
	"github.com/lamina-http/lamina/servers/internal/styletest"
)

func TestASubAppsValidatorObeysTheOutermostApp(t *testing.T) {
	rules, err := schema.Parse([]byte(`{"type":"array","maxItems":1}`))
	require.NoError(t, err)
	sub := hono.New()
	sub.Post("/", hono.Validator[schema.Value](sub, hono.TargetJSON, hono.WithSchema(rules)),
		func(c ctx) error { return c.JSON(hono.Valid[schema.Value](c)) })
	app := hono.New(hono.WithBodyLimit(16), hono.WithParserOptions(bodyparse.WithMaxDepth(2)))
	app.Route("/", sub)

	client := honotest.New(t, app)
	styletest.Expect(t, client.Post("/", typeJSON, "[[1]]"), 200, "[[1]]")
	styletest.ExpectError(t, client.Post("/", typeJSON, "[1,2]"), 400, "item")
	styletest.ExpectError(t, client.Post("/", typeJSON, `["`+strings.Repeat("x", 16)+`"]`), 413, "16 bytes")
	assert.Equal(t, 400, client.Post("/", typeJSON, "[[[1]]]").Status)
	assert.Equal(t, 200, honotest.New(t, sub).Post("/", typeJSON, "[[[1]]]").Status)
}

func TestAMissingValidatorOrParameterIsTheServersFault(t *testing.T) {
	type input struct {
		ID int `path:"id"`
	}
	serve(t, func(app *hono.App) {
		app.Get("/unchecked", func(c ctx) error { return c.JSON(hono.Valid[named](c)) })
		app.Get("/right/:id", hono.Validator[input](app, hono.TargetInput), say("ok"))
		app.Get("/wrong/:name", hono.Validator[input](app, hono.TargetInput), say("ok"))
		app.Get("/bound/:name", echo(hono.BindInput[input]))
	}, func(t *testing.T, s server) {
		styletest.ExpectError(t, s.Get("/right/x"), 400, "params/id")
		for _, target := range []string{"/unchecked", "/wrong/1", "/bound/1"} {
			assert.Equal(t, 500, s.Get(target).Status, target)
		}
		assert.Contains(t, s.Logs(), "no Validator[hono_test.named] ran")
		assert.Contains(t, s.Logs(), "add :id to the pattern")
	})
}

func TestInputTagsAreRefusedWhereTheyWouldBeIgnored(t *testing.T) {
	type paging struct {
		Limit int `query:"limit" default:"20"`
	}
	type twoWays struct {
		Limit int `query:"limit" json:"limit"`
	}
	for _, target := range []hono.Target{hono.TargetJSON, hono.TargetForm, hono.TargetQuery} {
		app := hono.New()
		app.Post("/", hono.Validator[paging](app, target), say("ok"))
		_, err := app.Build()
		assert.ErrorContains(t, err, `field Limit of hono_test.paging is tagged query:"limit"`)
	}
	serve(t, func(app *hono.App) {
		app.Get("/ignored", echo(hono.BindQuery[*paging]))
		app.Get("/named", echo(hono.BindQuery[twoWays]))
	}, func(t *testing.T, s server) {
		assert.Equal(t, 500, s.Get("/ignored?limit=5").Status)
		assert.Contains(t, s.Logs(), "as BindInput does")
		styletest.Expect(t, s.Get("/named?limit=5"), 200, `{"limit":5}`)
	})
}
