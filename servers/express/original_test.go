package express_test

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/middleware/proxy"
)

// These are the apps of testdata/original.mjs.

type (
	request  = *express.Request
	response = *express.Response
)

func made(fill func(*express.App), options ...express.Option) func() (web.Handler, error) {
	return func() (web.Handler, error) {
		app := express.New(options...)
		fill(app)
		return app.Build()
	}
}

func router(fill func(*express.Router), options ...express.RouterOption) *express.Router {
	r := express.NewRouter(options...)
	fill(r)
	return r
}

func traced(name string, next func(request) error) express.Handler {
	return func(req request, res response) error {
		res.Append("X-Trace", name)
		return next(req)
	}
}

func pass(name string) express.Handler { return traced(name, request.Next) }

func say(text string) express.Handler {
	return func(_ request, res response) error { return res.Send(text) }
}

func fail(status int, message string) express.Handler {
	return func(request, response) error { return web.NewError(status, message) }
}

func answer(name string) express.ErrorHandler {
	return func(err error, _ request, res response) error {
		return res.Status(web.AsError(err).Status).Send(name + ": " + err.Error())
	}
}

func place(req request) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(req.Params())) {
		pairs = append(pairs, name+"="+req.Param(name))
	}
	return fmt.Sprintf("%s %s %s [%s]", req.BaseURL(), req.Path(), req.OriginalURL(), strings.Join(pairs, ","))
}

func where(req request, res response) error { return res.Send(place(req)) }

func note(req request, res response) error { return pass(place(req))(req, res) }

func echo[T any](req request, res response) error {
	body, err := express.Bind[T](req)
	if err != nil {
		return err
	}
	return res.JSON(body)
}

func orderApp(app *express.App) {
	app.Use(pass("a"), pass("b"))
	app.Get("/early", say("early"))
	app.UseAt("/scope", pass("scope"))
	app.All("/scope/:id", pass("all"))
	app.Get("/scope/:id", pass("one"), pass("two"))
	app.Use(pass("c"))
	app.Get("/scope/me", say("static"))
	app.Get("/first/:id", say("parameter"))
	app.Get("/first/me", say("static"))
	app.Get("/skip", pass("before"), traced("skips", request.NextRoute), say("skipped"))
	app.Get("/skip", say("second route"))
	app.UseAt("/loose", traced("skips", request.NextRoute), pass("sibling"))
	app.Get("/loose", say("loose"))
	app.UseRouter("/r", router(func(r *express.Router) {
		r.Get("/leave", traced("leaves", request.NextRouter), say("skipped"))
		r.Use(pass("inner"))
		r.Get("/leave", say("skipped too"))
	}))
	app.Get("/r/:any", where)
	app.Get("/out", traced("leaves", request.NextRouter))
	app.Get("/out", say("skipped"))
	user := web.NewKey[string]("user")
	app.Use(func(req request, _ response) error {
		user.Set(req, "ada")
		return req.Next()
	})
	app.Get("/locals", func(_ request, res response) error {
		name, _ := user.Get(res)
		return res.Send(name)
	})
	app.Get("/forgetful", func(req request, res response) error {
		_ = res.Status(401).Send("no")
		return req.Next()
	}, say("secret"))
}

func errorsApp(app *express.App) {
	app.UseError(answer("too early"))
	app.Get("/plain", func(request, response) error { return errors.New("secret") })
	app.Get("/status", func(_ request, res response) error {
		res.Status(404)
		return errors.New("secret")
	})
	app.Get("/gone", pass("kept"), fail(410, ""))
	app.Get("/told", fail(403, "no <entry>"))
	app.Get("/typed", func(_ request, res response) error {
		res.Type("png").Set("Content-Language", "fr")
		return web.NewError(409, "")
	})
	app.UseRouter("/e", router(func(r *express.Router) {
		r.Get("/inner", fail(400, "a"))
		r.UseErrorAt("/inner", answer("inner"))
		r.Get("/:other", fail(402, "b"), pass("skipped"))
		r.UseError(func(err error, _ request, res response) error {
			res.Append("X-Trace", "inner saw")
			return err
		})
	}))
	app.UseAt("/e", pass("no error"))
	app.UseRouter("/e", router(func(r *express.Router) { r.UseError(answer("router not entered")) }))
	app.UseErrorAt("/e/swap", func(error, request, response) error { return web.NewError(409, "swapped") })
	app.UseErrorAt("/e/throw", func(error, request, response) error { return web.NewError(422, "thrown") })
	app.UseErrorAt("/e/resume", func(_ error, req request, _ response) error { return req.Next() })
	app.Get("/e/resume", say("resumed"))
	app.UseErrorAt("/e/:name", func(err error, req request, res response) error {
		res.Append("X-Trace", place(req))
		return err
	})
	app.UseErrorAt("/e/unset", func(err error, _ request, res response) error {
		return res.JSON(map[string]string{"error": err.Error()})
	})
	app.UseErrorAt("/e", answer("outer"))
}

func mountsApp(app *express.App) {
	merged := express.WithMergeParams()
	one := func(pattern string, options ...express.RouterOption) *express.Router {
		return router(func(r *express.Router) { r.Get(pattern, where) }, options...)
	}
	plain := one("/")
	plain.Get("/:id", where)
	app.UseRouter("/plain/:org", plain)
	app.UseRouter("/merged/:org", router(func(r *express.Router) {
		r.Get("/same/:org", where)
		team := one("/:id", merged)
		team.Use(note)
		r.UseRouter("/team/:team", team)
		r.UseRouter("/solo/:team", one("/:id"))
		r.UseAt("/team", note)
		r.Get("/team/:a/:b/:c", where)
	}, merged))
	app.UseRouter("/half/:org", router(func(r *express.Router) { r.UseRouter("/:team", one("/:id", merged)) }))
	app.UseRouter("/slash/", one("/x"))
	app.UseRouter("/", one("/root"))
	twice := one("/x")
	app.UseRouter("/one", twice)
	app.UseRouter("/two", twice)
	sub := express.New()
	sub.Get("/x", where)
	app.UseRouter("/sub", &sub.Router)
	app.UseAt("/mw/:id", where)
	app.UseAt("/opt{/:v}", where)
	app.Get("/files/*path", where)
	app.Get("/maybe{/:id}", where)
}

func ownTag(_ request, res response) error { return res.Set("ETag", `"v1"`).Send("own") }

func end(_ request, res response) error { return res.End() }

func settingsApp(app *express.App) {
	app.Get("/a", say("a"))
	app.Get("/b/", say("b"))
	app.Get("/own", ownTag)
	app.UseRouter("/r", router(func(r *express.Router) { r.Get("/x", say("x")) }))
}

func methodsApp(app *express.App) {
	app.Get("/a", say("get"))
	app.Put("/a", say("put"))
	app.Delete("/:any", say("delete"))
	app.Options("/own", say("own options"))
	app.Options("/passes", pass("options"))
	app.All("/all", say("all"))
	app.All("/a", pass("all"))
	app.Head("/h", pass("head"), end)
	app.Get("/h", say("get"))
	app.UseRouter("/r", router(func(r *express.Router) { r.Post("/x", say("post")) }))
	app.Patch("/r/:any", say("patch"))
	app.UseAt("/r", pass("after"))
	app.On("purge", "/cache/x", say("purged"))
}

func pathsApp(app *express.App) {
	app.Get("/json", func(_ request, res response) error { return res.JSON(map[string]string{"hello": "world"}) })
	app.Get("/users/:id", func(req request, res response) error { return res.JSON(req.Params()) })
	app.Get("/slashes///", say("slashes"))
	app.Get("/search", func(req request, res response) error { return res.JSON(append([]string{}, req.Queries("q")...)) })
}

const noon = "Tue, 01 Sep 2026 12:00:00 GMT"

func etagApp(app *express.App) {
	app.All("/hello", say("hello"))
	app.Get("/empty", say(""))
	app.Get("/missing", func(_ request, res response) error { return res.Status(404).Send("hello") })
	app.Get("/created", func(_ request, res response) error { return res.Status(201).Send("hello") })
	app.Get("/own", ownTag)
	app.Get("/dated", func(_ request, res response) error { return res.Set("Last-Modified", noon).Send("hello") })
	app.Get("/end", end)
}

func bodiesApp(app *express.App) {
	anything, small := echo[schema.Value], express.WithLimit(16)
	app.Post("/json", express.JSON(), anything)
	app.Post("/loose", express.JSON(express.WithStrict(false)), anything)
	app.Post("/small", express.JSON(small), anything)
	app.Post("/first", express.JSON(express.WithLimit(32)), express.JSON(small), anything)
	app.Post("/default", express.JSON(), func(req request, res response) error {
		body, err := express.Bind[map[string]string](req)
		if err != nil {
			return err
		}
		return res.JSON(len(body["s"]))
	})
	app.Post("/typed", express.JSON(express.WithTypes("text/*", "+json")), anything)
	app.Post("/unread", express.JSON(small), say("unread"))
	app.Post("/form", express.URLEncoded(), anything)
	app.Post("/extended", express.URLEncoded(express.WithExtended(true)), anything)
	app.Post("/either", express.JSON(), express.URLEncoded(), anything)
	app.Post("/text", express.Text(small), echo[string])
	app.Post("/raw", express.Raw(small), func(req request, res response) error {
		body, err := req.BodyBytes()
		if err != nil {
			return err
		}
		return res.SendBytes(body)
	})
	app.Post("/hook", express.JSON(), func(req request, res response) error {
		body, bindErr := express.Bind[schema.Value](req)
		raw, rawErr := req.BodyBytes()
		if err := errors.Join(bindErr, rawErr); err != nil {
			return err
		}
		return res.JSON([]any{string(raw), body})
	})
	app.Post("/none", anything)
	app.UseError(func(err error, _ request, res response) error { return res.SendStatus(web.AsError(err).Status) })
}

func repliesApp(app *express.App) {
	app.Get("/status/:code", func(req request, res response) error {
		code, _ := strconv.Atoi(req.Param("code"))
		return res.SendStatus(code)
	})
	app.Get("/type", func(req request, res response) error { return res.Type(req.Query("t")).Send("x") })
	app.Get("/bytes", func(req request, res response) error {
		if t := req.Query("t"); t != "" {
			res.Set("Content-Type", t)
		}
		return res.SendBytes([]byte("x"))
	})
	app.Get("/problem", func(_ request, res response) error {
		return res.Status(400).Type("application/problem+json").JSON(map[string]string{"title": "x"})
	})
	app.Get("/null", func(_ request, res response) error { return res.JSON(nil) })
	app.Get("/nothing", func(_ request, res response) error { return res.Status(204).Send("dropped") })
	app.Get("/vary", func(_ request, res response) error { return res.Vary("Origin").Vary("origin").Vary("Accept").End() })
	app.Get("/redirect", func(req request, res response) error { return res.Redirect(req.Query("to")) })
	app.Get("/moved", func(_ request, res response) error { return res.Type("json").Status(301).Redirect("/new") })
}

func cookiesApp(app *express.App) {
	app.Get("/read", func(req request, res response) error { return res.Send(req.Cookie("a")) })
	app.Get("/set", func(req request, res response) error {
		return res.Cookie(http.Cookie{Name: "a", Value: req.Query("v")}).Cookie(http.Cookie{Name: "b", Value: "2"}).End()
	})
	app.Get("/options", func(_ request, res response) error {
		expires, _ := time.Parse(http.TimeFormat, noon)
		return res.Cookie(http.Cookie{Name: "a", Value: "1", Path: "/app", Domain: "example.com", Expires: expires,
			HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode}).End()
	})
	app.Get("/clear", func(_ request, res response) error { return res.ClearCookie(http.Cookie{Name: "a"}).End() })
}

func negotiationApp(app *express.App) {
	offers := func(res response) []express.Offer {
		return []express.Offer{
			{Type: "text", Send: func() error { return res.Send("text") }},
			{Type: "html", Send: func() error { return res.Send("<p>html</p>") }},
			{Type: "json", Send: func() error { return res.JSON("json") }},
		}
	}
	app.Get("/accepts", func(req request, res response) error {
		return res.Send(req.Accepts("json", "nonsense", "text/html", "png"))
	})
	app.Get("/language", func(req request, res response) error { return res.Send(req.AcceptsLanguages("en", "fr-CA", "de")) })
	app.Get("/format", func(_ request, res response) error { return res.Format(offers(res)...) })
	app.Get("/fallback", func(_ request, res response) error {
		return res.Format(append(offers(res), express.Offer{Send: func() error { return res.Send("default") }})...)
	})
	app.Post("/is", func(req request, res response) error {
		names := []string{"json", "text/*", "+json", "urlencoded", "multipart", "nonsense"}
		return res.JSON(slices.DeleteFunc(names, func(name string) bool { return !req.Is(name) }))
	})
}

func proxiesApp() (web.Handler, error) {
	trust, err := proxy.New(proxy.Config{Trusted: []string{"loopback", "10.0.0.0/8"}, ForwardedHost: true})
	if err != nil {
		return nil, err
	}
	client := func(req request, res response) error {
		return res.Send(req.IP() + " " + req.Protocol() + " " + req.Hostname())
	}
	app := express.New()
	app.Get("/direct", client)
	app.Get("/behind", express.Adapt(trust), client)
	return app.Build()
}
