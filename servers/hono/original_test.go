package hono_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/hono"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/sse"
)

// These are the apps of testdata/original.mjs.

type ctx = *hono.Context

func newApp(fill func(*hono.App), options ...hono.Option) *hono.App {
	app := hono.New(options...)
	fill(app)
	return app
}

func made(fill func(*hono.App), options ...hono.Option) func() (web.Handler, error) {
	return func() (web.Handler, error) { return newApp(fill, options...).Build() }
}

func trace(c ctx, text string) { c.AppendHeader("X-Trace", text) }

// after returns middleware that calls then once the inner layers have replied.
func after(then hono.Handler) hono.Handler {
	return func(c ctx) error {
		if err := c.Next(); err != nil {
			return err
		}
		return then(c)
	}
}

func around(name string) hono.Handler {
	return func(c ctx) error {
		trace(c, name)
		err := c.Next()
		seen := fmt.Sprint(name, " ", c.Res.Status())
		if c.Err() != nil {
			seen += " " + c.Err().Error()
		}
		trace(c, seen)
		return err
	}
}

func say(text string) hono.Handler { return func(c ctx) error { return c.Text(text) } }

func fail(status int, message string) hono.Handler {
	return func(ctx) error { return web.NewError(status, message) }
}

func answer(name string) hono.ErrorHandler {
	return func(err error, c ctx) error { return c.Status(web.AsError(err).Status).Text(name + ": " + err.Error()) }
}

func params(c ctx) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(c.Req.Params())) {
		pairs = append(pairs, name+"="+c.Req.Param(name))
	}
	return "[" + strings.Join(pairs, ",") + "]"
}

func where(c ctx) error { return c.Text(c.Req.RoutePath() + " " + params(c)) }

func echo[T any](bind func(ctx) (T, error)) hono.Handler {
	return func(c ctx) error {
		body, err := bind(c)
		if err != nil {
			return err
		}
		return c.JSON(body)
	}
}

func onionApp(app *hono.App) {
	app.Get("/early", say("early"))
	app.Use(around("a"), around("b"))
	app.UseAt("/exact", around("exact"))
	app.UseAt("/tree/*", around("tree"))
	app.Get("/tree/:id", around("one"), around("two"))
	app.Post("/tree/*", around("post"))
	app.Get("/tree/me", say("static"))
	app.Use(around("c"))
	app.Get("/first/:id", say("parameter"))
	app.Get("/first/me", say("static"))
	app.Get("/stop", say("stopped"), say("skipped"))
	app.Get("/replace", after(func(c ctx) error {
		return c.Status(202).JSON(struct {
			Was  string `json:"was"`
			Type string `json:"type"`
		}{string(c.Res.Body()), c.Res.Header("Content-Type")})
	}), say("inner"))
	app.UseAt("/names/:outer/*", func(c ctx) error {
		trace(c, params(c))
		defer func() { trace(c, params(c)) }()
		return c.Next()
	})
	app.Get("/names/:x/:y", where)
	user := web.NewKey[string]("user")
	app.Get("/variable", func(c ctx) error {
		user.Set(c, "ada")
		return c.Next()
	}, func(c ctx) error {
		name, _ := user.Get(c)
		return c.Text(name)
	})
}

func errorsApp(app *hono.App) {
	app.Get("/twice", after(ctx.Next), around("inner"), say("once"))
	app.Get("/silent", func(ctx) error { return nil }, say("skipped"))
	app.Get("/forgetful", func(c ctx) error {
		_ = c.Status(401).Text("no")
		return c.Next()
	}, say("secret"))
	app.Use(around("outer"))
	app.Get("/plain", func(ctx) error { return errors.New("secret") })
	app.Get("/http", around("inner"), fail(403, "no entry"))
	app.Get("/guard", fail(401, "who?"), around("skipped"))
	app.Get("/late", after(fail(409, "too late")), say("dropped"))
	app.Get("/rescue", after(func(c ctx) error {
		if c.Err() != nil {
			return c.Status(200).Text("rescued")
		}
		return nil
	}), fail(503, "down"))
}

func subappsApp(app *hono.App) {
	app.Use(around("root"))
	app.UseAt("/own/refused", fail(401, "outer guard"))
	app.Route("/own", newApp(func(own *hono.App) {
		own.Use(around("own"))
		own.Get("/", where)
		own.Get("/fail", fail(400, "a"))
		own.Get("/missing", ctx.NotFound)
		own.Route("/bare", newApp(func(bare *hono.App) { bare.Get("/fail", fail(402, "b")) }))
		own.Route("/again", newApp(func(again *hono.App) {
			again.Get("/fail", fail(403, "c"))
			again.OnError(func(error, ctx) error { return web.NewError(409, "from onError") })
		}))
		own.OnError(answer("own"))
		own.NotFound(say("unused"))
	}))
	app.Get("/own/later", fail(410, "d"))
	app.Route("/bare/:org", newApp(func(bare *hono.App) {
		bare.Get("/fail", fail(400, "e"))
		bare.Get("/:id", where)
	}))
	app.Route("/", newApp(func(flat *hono.App) { flat.Get("/flat", where) }))
	app.Route("/slash/", newApp(func(sub *hono.App) {
		sub.Get("/", where)
		sub.Get("/x", where)
	}))
	growing := hono.New()
	app.Route("/growing", growing)
	growing.Get("/late", say("late"))
	app.OnError(answer("root"))
	app.NotFound(func(c ctx) error {
		if c.Req.Path() == "/throw" {
			return web.NewError(418, "from notFound")
		}
		return c.Status(404).Text("nothing at " + c.Req.Path())
	})
}

func basepathsApp(app *hono.App) {
	api := app.BasePath("/api")
	api.Use(around("api"))
	api.Get("/", where)
	api.BasePath("/:version").Get("/users/:id", where)
	api.Route("/shop", newApp(func(shop *hono.App) { shop.BasePath("/books").Get("/:id", where) }))
	app.Get("/outside", where)
}

func looseApp(app *hono.App) {
	app.Get("/a", say("a"))
	app.Get("/u/:id", where)
}

func pathsApp(app *hono.App) {
	app.Get("/json", func(c ctx) error { return c.JSON(map[string]string{"hello": "world"}) })
	app.Get("/users/:id", func(c ctx) error { return c.JSON(c.Req.Params()) })
	app.Get("/search", func(c ctx) error { return c.JSON(append([]string{c.Req.Query("q")}, c.Req.Queries("q")...)) })
	for _, pattern := range []string{"/maybe/:id?", "/year/:y{[0-9]+}", "/files/*", "/mid/*/end", `/deep/:path{.+\.png}`} {
		app.Get(pattern, func(c ctx) error { return c.Text(params(c)) })
	}
	app.On("PURGE", "/cache", say("purged"))
	app.All("/all", func(c ctx) error { return c.Text(c.Req.Method()) })
}

type named struct {
	Name string `json:"name" minLength:"2"`
}

func bodiesApp(app *hono.App) {
	type paged struct {
		Page int `json:"page" minimum:"1" default:"1"`
	}
	type member struct {
		Name string `path:"name" minLength:"2"`
		Team string `header:"X-Team" required:"true" minLength:"2"`
	}
	valid := func(c ctx) error { return c.JSON(hono.Valid[named](c)) }
	app.Post("/echo", echo(hono.Bind[schema.Value]))
	app.Post("/cached", func(c ctx) error {
		text, err := c.Req.Text()
		if err != nil {
			return err
		}
		trace(c, text)
		return c.Next()
	}, echo(func(c ctx) ([]schema.Value, error) {
		first, firstErr := hono.Bind[schema.Value](c)
		second, secondErr := hono.Bind[schema.Value](c)
		return []schema.Value{first, second}, errors.Join(firstErr, secondErr)
	}))
	app.Post("/form", echo(hono.BindForm[schema.Value]))
	app.Post("/unread", say("unread"))
	app.Post("/valid/json", hono.Validator[named](app, hono.TargetJSON), valid)
	app.Post("/valid/form", hono.Validator[named](app, hono.TargetForm), valid)
	app.Post("/valid/both", hono.Validator[paged](app, hono.TargetQuery), hono.Validator[named](app, hono.TargetJSON),
		func(c ctx) error { return c.JSON([]any{hono.Valid[paged](c).Page, hono.Valid[named](c).Name}) })
	app.Get("/valid/:name", hono.Validator[member](app, hono.TargetInput), func(c ctx) error {
		in := hono.Valid[member](c)
		return c.JSON([]string{in.Name, in.Team})
	})
	app.OnError(func(err error, c ctx) error { return c.Status(web.AsError(err).Status).Text("refused") })
}

func repliesApp(app *hono.App) {
	write := func(text string) web.StreamFunc {
		return func(_ context.Context, w web.StreamWriter) error {
			_, err := io.WriteString(w, text)
			return err
		}
	}
	app.Get("/html", func(c ctx) error { return c.HTML("<p>x</p>") })
	app.Get("/body", func(c ctx) error { return c.Status(201).Body("image/png", []byte("x")) })
	app.Get("/empty", func(c ctx) error { return c.Empty(204) })
	app.Get("/typed", func(c ctx) error { return c.Header("Content-Type", "application/problem+json").JSON(nil) })
	app.Get("/redirect", func(c ctx) error { return c.Redirect(c.Req.Query("to")) })
	app.Get("/moved", func(c ctx) error { return c.Status(301).Redirect("/new") })
	app.Get("/cookie", func(c ctx) error { return c.Text(c.Req.Cookie("a")) })
	app.Get("/cookie/set", func(c ctx) error {
		c.SetCookie(http.Cookie{Name: "a", Value: c.Req.Query("v")})
		c.SetCookie(http.Cookie{Name: "b", Value: "2", Path: "/app", MaxAge: 60, HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode})
		return c.Empty(204)
	})
	app.Get("/cookie/delete", func(c ctx) error { return c.DeleteCookie(http.Cookie{Name: "a"}).Empty(204) })
	app.Get("/stream", func(c ctx) error { return c.Stream("text/csv", write("a\nb\n")) })
	app.Get("/stream/text", func(c ctx) error { return c.StreamText(write("text")) })
	app.Get("/stream/events", func(c ctx) error {
		return c.StreamSSE(func(_ context.Context, w *sse.Writer) error { return w.Send(sse.Event{Name: "tick", Data: "a\nb"}) })
	})
}
