package fastify_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/fastify/fastifytest"
	"github.com/lamina-http/lamina/web"
)

type aged struct {
	Age int `json:"age" minimum:"0"`
}

func TestStagesRunInOrderInsideMiddleware(t *testing.T) {
	var ran []string
	note := func(name string) fastify.Hook {
		return func(*fastify.Request) error { ran = append(ran, name); return nil }
	}
	around := func(name string) web.Middleware {
		return func(next web.Handler) web.Handler {
			return web.HandlerFunc(func(x *web.Exchange) error {
				ran = append(ran, name+"(")
				defer func() { ran = append(ran, ")") }()
				return next.Serve(x)
			})
		}
	}
	app := fastify.New()
	for i := range stages {
		stage := stages[len(stages)-1-i]
		stage.add(app, note(stage.name))
	}
	fastify.Get(app, "/", func(req *fastify.Request, _ none) (aged, error) { return aged{}, note("handler")(req) },
		fastify.WithMiddleware(around("route")))
	app.Use(around("scope"))
	fastifytest.New(t, app).Get("/")
	assert.Equal(t, "scope( route( onRequest preParsing preValidation preHandler handler preSerialization onSend ) ) onResponse", strings.Join(ran, " "))
}

func TestPreValidationRepairsABodyThatIsThenChecked(t *testing.T) {
	app := fastify.New()
	app.AcceptForms()
	fastify.Post(app, "/plain", echo[aged])
	fastify.Post(app, "/", echo[aged], fastify.WithPreValidation(func(req *fastify.Request) error {
		if years, found := req.Body().Get("years"); found {
			return req.SetBody(schema.Object().With("age", schema.Number(years.Text())))
		}
		return nil
	}))
	client := fastifytest.New(t, app)
	assert.Equal(t, 400, client.Post("/plain", typeJSON, `{"years":"7"}`).Status)
	assert.Equal(t, `{"age":7}`, client.Post("/", "application/x-www-form-urlencoded", "years=7").Body)
	for body, want := range map[string]string{
		`{"years":"7"}`:  `{"age":7}`,
		`{"age":8}`:      `{"age":8}`,
		`{"years":"-1"}`: "body/age must be >= 0",
		`{"years":`:      "FST_ERR_CTP_INVALID_JSON_BODY",
	} {
		assert.Contains(t, client.Post("/", typeJSON, body).Body, want)
	}
}

func TestAPanicCostsOneRequest(t *testing.T) {
	boom := func(req *fastify.Request) error {
		if req.Query("panic") != "" {
			panic("private")
		}
		return nil
	}
	type outcome struct {
		option fastify.RouteOption
		body   string
		status int
	}
	cases := map[string]outcome{
		"onError":       {fastify.WithOnError(func(req *fastify.Request, _ error) { _ = boom(req) }), `{}`, 400},
		"error handler": {fastify.WithErrorHandler(func(_ error, req *fastify.Request) error { return boom(req) }), `{}`, 500},
		"middleware": {fastify.WithMiddleware(func(next web.Handler) web.Handler {
			return web.HandlerFunc(func(x *web.Exchange) error {
				if x.Query("panic") != "" {
					panic("private")
				}
				return next.Serve(x)
			})
		}), `{"age":1}`, 500},
	}
	for _, stage := range stages {
		cases[stage.name] = outcome{stage.option(boom), `{"age":1}`, 500}
	}
	cases["onResponse"] = outcome{fastify.WithOnResponse(boom), `{"age":1}`, 200}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			app := fastify.New()
			fastify.Post(app, "/", echo[aged], c.option)
			client, log := logged(t, app)
			reply := client.Post("/?panic=1", typeJSON, c.body)
			assert.Equal(t, c.status, reply.Status)
			assert.NotContains(t, reply.Body, "private")
			assert.Contains(t, log.String(), "private")
			assert.Contains(t, log.String(), "hooks_test.go", "the stack is logged")
			assert.Equal(t, `{"age":2}`, client.Post("/", typeJSON, `{"age":2}`).Body)
		})
	}
}

func TestAnUnknownErrorKeepsTheErrorStatusSetBeforeIt(t *testing.T) {
	private := errors.New("private")
	after := func(status int, err error) fastify.Hook {
		return func(req *fastify.Request) error { req.Reply().Code(status); return err }
	}
	handledBy := func(h fastify.ErrorHandler) []fastify.RouteOption {
		return []fastify.RouteOption{fastify.WithErrorHandler(h)}
	}
	for name, c := range map[string]struct {
		handler fastify.Hook
		options []fastify.RouteOption
		want    int
	}{
		"in a handler":              {after(404, private), nil, 404},
		"in a hook":                 {pass, []fastify.RouteOption{fastify.WithPreHandler(after(401, private))}, 401},
		"but not a success":         {after(201, private), nil, 500},
		"but not over its own":      {after(404, web.NewError(409, "")), nil, 409},
		"but not for a panic":       {func(req *fastify.Request) error { req.Reply().Code(404); panic(private) }, nil, 500},
		"for an error handler":      {after(404, private), handledBy(func(_ error, req *fastify.Request) error { return req.Reply().Send("") }), 404},
		"past an error handler":     {after(404, private), handledBy(func(err error, _ *fastify.Request) error { return err }), 404},
		"but not for a later error": {after(404, private), handledBy(func(error, *fastify.Request) error { return errors.New("other") }), 500},
	} {
		app := fastify.New()
		fastify.Get(app, "/", act(c.handler), c.options...)
		client, _ := logged(t, app)
		reply := client.Get("/")
		assert.Equal(t, c.want, reply.Status, name)
		assert.NotContains(t, reply.Body, "private", name)
	}
}

func TestAppHooksStartInOrderAndAllStopInReverse(t *testing.T) {
	var ran []string
	note := func(name string) func(context.Context) error {
		return func(context.Context) error {
			if ran = append(ran, name); strings.HasSuffix(name, "!") {
				panic(name)
			}
			return nil
		}
	}
	app := fastify.New()
	for _, name := range []string{"a", "b!", "c"} {
		app.OnReady(note("ready " + name))
		app.OnClose(note("close " + name))
	}
	h := build(t, app)
	require.ErrorContains(t, web.Start(t.Context(), h), "ready b!")
	require.ErrorContains(t, web.Stop(t.Context(), h), "close b!")
	assert.Equal(t, []string{"ready a", "ready b!", "close c", "close b!", "close a"}, ran)
}
