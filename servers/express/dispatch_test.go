package express_test

import (
	"fmt"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/express/expresstest"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/web"
)

// after returns middleware that calls then once the rest of the stack has replied.
func after(then express.Handler) express.Handler {
	return func(req request, res response) error {
		if err := req.Next(); err != nil {
			return err
		}
		return then(req, res)
	}
}

func TestAnErrorAfterNextGoesToTheHandlersAfterItsMiddleware(t *testing.T) {
	app := express.New()
	app.Use(after(fail(409, "late")))
	app.UseRouter("/r", router(func(r *express.Router) {
		r.Get("/ok", end)
		r.UseError(answer("inner"))
	}))
	app.Get("/fails", fail(400, "first"))
	app.UseError(answer("outer"))
	client := expresstest.New(t, app)
	for _, target := range []string{"/r/ok", "/fails", "/missing"} {
		styletest.Expect(t, client.Get(target), 409, "outer: late")
	}
}

func TestNoHandlerRunsTwice(t *testing.T) {
	var runs atomic.Int32
	count := func(_ request, res response) error {
		runs.Add(1)
		return res.End()
	}
	serve(t, func(app *express.App) {
		app.UseAt("/twice", after(func(req request, _ response) error { return req.Next() }))
		app.UseAt("/resumed", after(fail(409, "late")))
		app.UseErrorAt("/resumed", func(_ error, req request, _ response) error { return req.Next() })
		app.Use(count, count)
	}, func(t *testing.T, s server) {
		for _, target := range []string{"/twice", "/resumed"} {
			assert.Equal(t, 500, s.Get(target).Status)
			assert.EqualValues(t, 1, runs.Swap(0))
		}
		assert.Contains(t, s.Logs(), "after the rest of the stack had run")
	})
}

func TestAHandlerThatDoesNothingFailsTheRequest(t *testing.T) {
	serve(t, func(app *express.App) {
		app.Get("/silent", func(request, response) error { return nil })
		app.Get("/looked-at", fail(403, "still pending"))
		app.UseError(func(error, request, response) error { return nil })
	}, func(t *testing.T, s server) {
		assert.Equal(t, 500, s.Get("/silent").Status)
		assert.Contains(t, s.Logs(), "without replying or calling Next")
		styletest.ExpectError(t, s.Get("/looked-at"), 403, "still pending")
	})
}

func TestAReplacedBodyLosesItsTagAndIts304(t *testing.T) {
	app := express.New()
	app.UseAt("/replaced", after(say("outer")))
	app.UseAt("/redirected", after(func(_ request, res response) error { return res.Redirect("/new") }))
	app.Use(say("inner"))
	client := expresstest.New(t, app)
	inner := client.Get("/").Header.Get("ETag")

	replaced := client.Get("/replaced", "If-None-Match", inner)
	styletest.Expect(t, replaced, 200, "outer")
	assert.NotEqual(t, inner, replaced.Header.Get("ETag"))
	assert.Equal(t, 304, client.Get("/replaced", "If-None-Match", replaced.Header.Get("ETag")).Status)

	redirected := client.Get("/redirected", "If-None-Match", inner)
	assert.Equal(t, 302, redirected.Status)
	assert.Empty(t, redirected.Header.Get("ETag"))
}

func TestMiddlewareSeesTheWholePatternOfTheRoute(t *testing.T) {
	app := express.New()
	app.Use(after(func(req request, res response) error { return res.Text(req.Exchange().Route()) }))
	app.UseRouter("/orgs/:org/", router(func(r *express.Router) {
		r.Get("/", end)
		r.Get("/users/:id", end)
	}))
	client := expresstest.New(t, app)
	assert.Equal(t, "/orgs/:org", client.Get("/orgs/a").Body)
	assert.Equal(t, "/orgs/:org/users/:id", client.Get("/orgs/a/users/1").Body)
}

type explosive struct{}

func (explosive) MarshalJSON() ([]byte, error) { panic("boom") }
func (*explosive) UnmarshalJSON([]byte) error  { panic("boom") }
func (explosive) Error() string                { panic("boom") }
func (explosive) HTTPStatus() int              { return 400 }

func TestAPanicCostsOneRequest(t *testing.T) {
	boom := func(request, response) error { panic("boom") }
	kinds := map[string][]express.Handler{
		"handler":       {boom},
		"middleware":    {boom, end},
		"after-next":    {after(boom), end},
		"error-handler": {fail(400, "")},
		"shared": {express.Adapt(func(web.Handler) web.Handler {
			return web.HandlerFunc(func(*web.Exchange) error { panic("boom") })
		})},
		"marshaler":   {func(_ request, res response) error { return res.JSON(explosive{}) }},
		"unmarshaler": {express.JSON(), echo[explosive]},
		"error-value": {func(request, response) error { return explosive{} }},
		"offer": {func(_ request, res response) error {
			return res.Format(express.Offer{Type: "json", Send: func() error { panic("boom") }})
		}},
	}
	serve(t, func(app *express.App) {
		for kind, handlers := range kinds {
			app.Post("/"+kind, handlers...)
		}
		app.UseErrorAt("/error-handler", func(error, request, response) error { panic("boom") })
		app.Mount("/standard", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic("boom") }))
		app.Get("/stream", func(_ request, res response) error {
			return express.Lines(res, func(yield func(int, error) bool) {
				yield(1, nil)
				panic("boom")
			})
		})
		app.Get("/caught", boom)
		app.UseErrorAt("/caught", answer("caught"))
		app.Get("/ok", say("ok"))
	}, func(t *testing.T, s server) {
		for kind := range kinds {
			logged := len(s.Logs())
			got := s.Post("/"+kind, typeJSON, "{}")
			styletest.ExpectError(t, got, 500, "Internal Server Error")
			assert.NotContains(t, got.Body, "boom", kind)
			assert.Contains(t, s.Logs()[logged:], "panic: boom", kind)
		}
		assert.Equal(t, 500, s.Get("/standard").Status)
		assert.Error(t, s.Get("/stream").Err, "a broken stream must not look whole")
		styletest.Expect(t, s.Get("/caught"), 500, "caught: panic: boom")
		styletest.Expect(t, s.Get("/ok"), 200, "ok")
	})
}

func TestAKeptRequestIsHarmless(t *testing.T) {
	var users sync.WaitGroup
	var passedGuard atomic.Bool
	keep := func(req request, res response) error {
		org, id, live := req.Param("org"), req.Param("id"), req.Context()
		for range 2 {
			users.Go(func() {
				for late := false; !late; runtime.Gosched() {
					late = live.Err() != nil
					assert.Equal(t, map[string]string{"org": org, "id": id}, req.Params())
					assert.Equal(t, "/orgs/"+org, req.BaseURL())
					assert.Equal(t, id, req.Query("q"))
					assert.Contains(t, []string{id, ""}, req.Header("X-Id"))
					assert.Contains(t, []string{id, ""}, res.Get("X-Id"))
					if body, err := express.Bind[[]string](req); err == nil {
						assert.Equal(t, []string{id}, body)
					}
				}
				assert.ErrorIs(t, res.Status(418).Set("X-Id", "late").JSON("late"), web.ErrEnded)
				assert.ErrorIs(t, res.Redirect("/late"), web.ErrEnded)
				assert.ErrorIs(t, req.Next(), web.ErrEnded)
				assert.ErrorIs(t, req.NextRouter(), web.ErrEnded)
			})
		}
		return res.Set("X-Id", id).Send(id)
	}
	serve(t, func(app *express.App) {
		app.Use(express.JSON())
		app.UseRouter("/orgs/:org", router(func(r *express.Router) { r.Post("/:id", keep) }, express.WithMergeParams()))
		app.Use(func(_ request, res response) error {
			passedGuard.Store(true)
			return res.End()
		})
	}, func(t *testing.T, s server) {
		for i := range 30 {
			id := fmt.Sprint("id", i)
			styletest.Expect(t, s.Post(fmt.Sprintf("/orgs/o%d/%s?q=%[2]s", i, id), typeJSON, `["`+id+`"]`, "X-Id", id), 200, id)
		}
		users.Wait()
		assert.False(t, passedGuard.Load())
	})
}

func TestPassingOnAddsNoAllocation(t *testing.T) {
	user := &struct{ Name string }{"Ada"}
	show := func(req request, res response) error {
		if req.Param("id") != "7" {
			return web.NewError(404, "")
		}
		return res.JSON(user)
	}
	count := func(fill func(*express.App), options ...express.Option) float64 {
		h, err := made(fill, options...)()
		require.NoError(t, err)
		return styletest.Allocations(t, h, "/a/7")
	}
	plain, lean := func(app *express.App) { app.Get("/a/:id", show) }, express.WithETag(false)
	assert.EqualValues(t, 1, count(plain, lean), "the request itself")
	assert.EqualValues(t, 2, count(plain), "the request and its tag")
	assert.EqualValues(t, 1, count(func(app *express.App) {
		through := func(req request, _ response) error { return req.Next() }
		app.Use(through, express.JSON(), express.Adapt(func(next web.Handler) web.Handler { return next }))
		app.UseAt("/a", through)
		app.UseError(answer("unused"))
		app.UseRouter("/a", router(func(r *express.Router) { r.Use(through) }))
		app.UseRouter("/a/:id", router(func(r *express.Router) { r.Get("/", through, show) }, express.WithMergeParams()))
	}, lean), "middleware and routers")
}
