package hono_test

import (
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/servers/hono/honotest"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/web"
)

func TestAnErrorHandlerCannotGoOnPastAGuard(t *testing.T) {
	serve(t, func(app *hono.App) {
		app.Get("/", fail(401, "who?"), say("secret"))
		app.OnError(func(_ error, c ctx) error { return c.Next() })
	}, func(t *testing.T, s server) { styletest.Expect(t, s.Get("/"), 500, "Internal Server Error") })
}

func TestAnErrorHandlerThatDoesNotReplyPassesTheErrorOn(t *testing.T) {
	app := hono.New()
	app.Route("/", newApp(func(sub *hono.App) {
		sub.Get("/", fail(403, "no"))
		sub.OnError(func(error, ctx) error { return nil })
	}))
	app.OnError(answer("outer"))
	styletest.Expect(t, honotest.New(t, app).Get("/"), 403, "outer: no")
}

func TestTheNotFoundHandlerCanFallBackOnTheDefault(t *testing.T) {
	for _, fallBack := range []hono.Handler{ctx.NotFound, ctx.Next} {
		app := hono.New()
		app.Get("/asks", ctx.NotFound)
		app.NotFound(fallBack)
		client := honotest.New(t, app)
		styletest.Expect(t, client.Get("/asks"), 404, "404 Not Found")
		styletest.Expect(t, client.Get("/missing"), 404, "404 Not Found")
	}
}

type explosive struct{}

func (explosive) MarshalJSON() ([]byte, error) { panic("boom") }
func (*explosive) UnmarshalJSON([]byte) error  { panic("boom") }
func (explosive) Error() string                { panic("boom") }
func (explosive) HTTPStatus() int              { return 400 }

func TestAPanicCostsOneRequest(t *testing.T) {
	boom, ok := func(ctx) error { panic("boom") }, say("ok")
	kinds := map[string][]hono.Handler{
		"handler":    {boom},
		"middleware": {boom, ok},
		"after-next": {after(boom), ok},
		"not-found":  {ctx.Next},
		"shared": {hono.Adapt(func(web.Handler) web.Handler {
			return web.HandlerFunc(func(*web.Exchange) error { panic("boom") })
		})},
		"marshaler":     {func(c ctx) error { return c.JSON(explosive{}) }},
		"unmarshaler":   {echo(hono.Bind[explosive])},
		"error-value":   {func(ctx) error { return explosive{} }},
		"error-handler": {fail(400, "")},
	}
	serve(t, func(app *hono.App) {
		for kind, handlers := range kinds {
			sub := hono.New()
			sub.Post("/", handlers...)
			if kind == "error-handler" {
				sub.OnError(func(error, ctx) error { panic("boom") })
			}
			app.Route(kind, sub)
		}
		app.NotFound(boom)
		app.Mount("/standard", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("boom") }))
		app.Get("/stream", func(c ctx) error {
			return hono.Lines(c, func(yield func(int, error) bool) {
				yield(1, nil)
				panic("boom")
			})
		})
		app.Get("/seen", around("outer"), boom)
		app.Get("/ok", ok)
	}, func(t *testing.T, s server) {
		for kind := range kinds {
			logged := len(s.Logs())
			styletest.Expect(t, s.Post("/"+kind, typeJSON, "{}"), 500, "Internal Server Error")
			assert.Contains(t, s.Logs()[logged:], "panic: boom", kind)
		}
		assert.Equal(t, 500, s.Get("/standard").Status)
		assert.Error(t, s.Get("/stream").Err, "a broken stream must not look whole")
		assert.Contains(t, s.Get("/seen").Header.Values("X-Trace"), "outer 500 panic: boom")
		styletest.Expect(t, s.Get("/ok"), 200, "ok")
	})
}

func TestAKeptContextIsHarmless(t *testing.T) {
	var users sync.WaitGroup
	var passedGuard atomic.Bool
	keep := func(c ctx) error {
		id, live := c.Req.Param("id"), c.Context()
		for range 2 {
			users.Go(func() {
				for late := false; !late; runtime.Gosched() {
					late = live.Err() != nil
					assert.Equal(t, map[string]string{"id": id}, c.Req.Params())
					assert.Equal(t, id, c.Req.Query("q"))
					assert.Equal(t, id, hono.Valid[named](c).Name)
					assert.Contains(t, []string{id, ""}, c.Req.Header("X-Id"))
					assert.Contains(t, []string{id, ""}, c.Res.Header("X-Id"))
					assert.Contains(t, []string{id, ""}, string(c.Res.Body()))
					if body, err := hono.Bind[named](c); err == nil {
						assert.Equal(t, id, body.Name)
					}
				}
				assert.ErrorIs(t, c.Status(418).Header("X-Id", "late").JSON("late"), web.ErrEnded)
				assert.ErrorIs(t, c.NotFound(), web.ErrEnded)
				assert.ErrorIs(t, c.Next(), web.ErrEnded)
			})
		}
		return c.Header("X-Id", id).Text(id)
	}
	serve(t, func(app *hono.App) {
		app.Post("/:id", hono.Validator[named](app, hono.TargetJSON), keep, func(c ctx) error {
			passedGuard.Store(true)
			return c.Empty(200)
		})
	}, func(t *testing.T, s server) {
		for i := range 30 {
			id := fmt.Sprint("id", i)
			styletest.Expect(t, s.Post("/"+id+"?q="+id, typeJSON, `{"name":"`+id+`"}`, "X-Id", id), 200, id)
		}
		users.Wait()
		assert.False(t, passedGuard.Load())
	})
}

func TestPassingOnAddsNoAllocation(t *testing.T) {
	user := &named{"Ada"}
	show := func(c ctx) error {
		if c.Req.Param("id") != "7" {
			return c.NotFound()
		}
		return c.JSON(user)
	}
	for name, fill := range map[string]func(*hono.App){
		"a route": func(app *hono.App) { app.Get("/a/:id", show) },
		"middleware and a sub-app": func(app *hono.App) {
			app.Use(ctx.Next, hono.Adapt(func(next web.Handler) web.Handler { return next }))
			app.Route("/a", newApp(func(sub *hono.App) {
				sub.Use(ctx.Next)
				sub.Get("/:id", ctx.Next, show)
				sub.OnError(answer("unused"))
			}))
		},
	} {
		h, err := made(fill)()
		require.NoError(t, err)
		assert.EqualValues(t, 1, styletest.Allocations(t, h, "/a/7"), name)
	}
}
