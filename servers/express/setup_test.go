package express_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/internal/styletest"
)

func TestBuildReportsEveryMistakeWithItsPlace(t *testing.T) {
	var wanted []string
	// Each mistake is made on the line that says what it should report.
	at := func(place, text string, mistake func()) {
		mistake()
		wanted = append(wanted, place, text)
	}
	var app *express.App
	child := express.NewRouter()
	at(styletest.Here(), "positive number", func() { app = express.New(express.WithBodyLimit(0)) })
	at(styletest.Here(), "missing handler", func() { app.Get("/none") })
	at(styletest.Here(), "missing handler", func() { app.Use() })
	at(styletest.Here(), "missing handler", func() { app.Use(express.Adapt(nil)) })
	at(styletest.Here(), "missing handler", func() { app.UseError(nil) })
	at(styletest.Here(), "missing handler", func() { app.UseRouter("/nil", nil) })
	at(styletest.Here(), "missing handler", func() { app.Mount("/nil", nil) })
	at(styletest.Here(), "no method", func() { app.On("", "/", end) })
	at(styletest.Here(), "GE T", func() { app.On("GE T", "/", end) })
	at(styletest.Here(), "/old/:id?", func() { app.Get("/old/:id?", end) })
	at(styletest.Here(), "/old/*", func() { app.Get("/old/*", end) })
	at(styletest.Here(), "slashless", func() { app.Get("slashless", end) })
	at(styletest.Here(), "slashless", func() { app.UseAt("slashless", end) })
	app.UseRouter("/child", child)
	at(styletest.Here(), "/:a/:a", func() { child.Get("/:a/:a", end) })
	at(styletest.Here(), "contains itself", func() { child.UseRouter("/loop", child) })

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
	app, child := express.New(), express.NewRouter()
	app.UseRouter("/", child)
	h, err := app.Build()
	require.NoError(t, err)

	place, change := styletest.Here(), func() { child.Get("/late", end) }
	change()
	assert.Equal(t, 404, styletest.Quiet(h).Get("/late").Status)
	_, err = app.Build()
	assert.ErrorContains(t, err, place+"adding /late comes after the app was built")
}
