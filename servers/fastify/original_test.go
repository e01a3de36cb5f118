package fastify_test

import (
	"sync"
	"testing"

	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/internal/replay"
	"github.com/lamina-http/lamina/web"
)

func TestRepliesAsFastifyDid(t *testing.T) {
	replay.Suite{
		Headers: []string{"X-Marks", "Location", "Set-Cookie"},
		Apps: map[string]func() (web.Handler, error){
			"lifecycle":  inTurn(lifecycleApp),
			"changes":    inTurn(changesApp),
			"errors":     inTurn(errorsApp),
			"scopes":     inTurn(scopesApp),
			"routes":     inTurn(routesApp),
			"lenient":    inTurn(lenientApp, fastify.WithIgnoreCase(), fastify.WithIgnoreTrailingSlash(), fastify.WithMaxParamBytes(5)),
			"bodies":     inTurn(bodiesApp, fastify.WithBodyLimit(64)),
			"validation": inTurn(validationApp),
			"text":       inTurn(textApp),
			"shared":     inTurn(sharedApp),
			"responses":  inTurn(responsesApp),
		},
		Departures: departures(),
	}.Run(t)
}

// inTurn starts a request only when the last has ended, which may be after its
// client has the reply. So the apps share state as freely as they do in Node.
func inTurn(setUp func(*fastify.App), options ...fastify.Option) func() (web.Handler, error) {
	return func() (web.Handler, error) {
		app := fastify.New(options...)
		setUp(app)
		h, err := app.Build()
		var turn sync.Mutex
		return web.Chain(h, func(next web.Handler) web.Handler {
			return web.HandlerFunc(func(x *web.Exchange) error {
				turn.Lock()
				x.OnEnd(func(web.Result) { turn.Unlock() })
				return next.Serve(x)
			})
		}), err
	}
}
