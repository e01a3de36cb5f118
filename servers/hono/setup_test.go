package hono_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/internal/styletest"
)

func TestBuildReportsEveryMistakeWithItsPlace(t *testing.T) {
	type misfit struct {
		Age int `json:"age" minLength:"1"`
	}
	var wanted []string
	// Each mistake is made on the line that says what it should report.
	at := func(place, text string, mistake func()) {
		mistake()
		wanted = append(wanted, place, text)
	}
	var app *hono.App
	sub, ok := hono.New(), say("ok")
	at(styletest.Here(), "positive number", func() { app = hono.New(hono.WithBodyLimit(-1)) })
	at(styletest.Here(), "missing handler", func() { app.Get("/none") })
	at(styletest.Here(), "missing handler", func() { app.Use(hono.Adapt(nil)) })
	at(styletest.Here(), "missing handler", func() { app.Route("/nil", nil) })
	at(styletest.Here(), "missing handler", func() { app.Mount("/nil", nil) })
	at(styletest.Here(), "no method", func() { app.On("", "/", ok) })
	at(styletest.Here(), "routed as GET", func() { app.On("head", "/", ok) })
	at(styletest.Here(), "outermost app", func() { app.Route("/small", hono.New(hono.WithBodyLimit(8))) })
	at(styletest.Here(), "minLength", func() { hono.Validator[misfit](app, hono.TargetJSON) })
	at(styletest.Here(), "unknown target", func() { hono.Validator[named](app, 99) })
	at(styletest.Here(), "never closed", func() { app.Get("/:id{[0-9]+", ok) })
	at(styletest.Here(), "(?!", func() { app.BasePath("/v1").Get("/:id{(?!me).+}", ok) })
	app.Route("/sub/:id", sub)
	at(styletest.Here(), "/sub/:id/:id", func() { sub.Get("/:id", ok) })
	at(styletest.Here(), "contains itself", func() { sub.Route("/loop", sub) })

	h, err := app.Build()
	assert.Nil(t, h)
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, len(wanted)/2, err)
	for i, line := range lines {
		assert.True(t, strings.HasPrefix(line, wanted[2*i]), "%q should start with %q", line, wanted[2*i])
		assert.Contains(t, line, wanted[2*i+1])
	}
}

func TestAChangeAfterBuildIsReportedAndHasNoEffect(t *testing.T) {
	app, sub := hono.New(), hono.New()
	app.Route("/", sub)
	h, err := app.Build()
	require.NoError(t, err)

	place, change := styletest.Here(), func() { sub.Get("/late", say("late")) }
	change()
	app.NotFound(say("late"))
	styletest.Expect(t, styletest.Quiet(h).Get("/late"), 404, "404 Not Found")
	_, err = app.Build()
	assert.ErrorContains(t, err, place+"adding /late comes after the app was built")
	assert.ErrorContains(t, err, "NotFound comes after")
}
