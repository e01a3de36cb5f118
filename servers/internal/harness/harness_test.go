package harness_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lamina-http/lamina/servers/internal/harness"
	"github.com/lamina-http/lamina/web"
)

type hooked struct {
	web.HandlerFunc
	events []string
}

func (h *hooked) Start(context.Context) error { h.events = append(h.events, "start"); return nil }
func (h *hooked) Stop(context.Context) error  { h.events = append(h.events, "stop"); return nil }

func TestTheAppRunsUntilTheTestEnds(t *testing.T) {
	app := &hooked{HandlerFunc: func(x *web.Exchange) error { return x.SendString(web.TypeText, "ok") }}
	t.Run("inner", func(t *testing.T) {
		client := harness.Client(t, func() (web.Handler, error) { return app, nil })
		assert.Equal(t, "ok", client.Get("/").Body)
		assert.Equal(t, []string{"start"}, app.events)
	})
	assert.Equal(t, []string{"start", "stop"}, app.events)
}

func TestASetUpErrorEndsTheTest(t *testing.T) {
	assert.PanicsWithValue(t, "building the app: no routes", func() {
		harness.Client(new(harness.ExampleT), func() (web.Handler, error) { return nil, errors.New("no routes") })
	})
}
