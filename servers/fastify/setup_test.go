package fastify_test

import (
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/internal/styletest"
	"github.com/lamina-http/lamina/web"
)

func TestMistakesSayWhatWhereAndHowToMend(t *testing.T) {
	type byID struct {
		ID int `path:"id"`
	}
	type app = *fastify.App
	here, ok, key := styletest.Here, say("ok"), web.NewKey[int]("db")
	find := func(*fastify.Request, byID) (none, error) { return none{}, nil }
	route := fastify.Get[none, string]
	rethrow := func(err error, _ *fastify.Request) error { return err }
	csv := textParser(nil)
	for _, c := range []struct {
		where        string
		setUp        func(app)
		what, remedy string
	}{
		{here(), func(a app) { route(a, "/:a", ok); route(a, "/:b", ok) }, "GET /:b", "remove it, or the one added at"},
		{here(), func(a app) { fastify.Get(a, "/:key", find) }, `"id"`, "add"},
		{here(), func(a app) { route(a, "/:a((?=x))", ok) }, "GET /:a((?=x))", "look"},
		{here(), func(a app) { route(a, "/", nil) }, "given nil", "pass a value"},
		{here(), func(a app) { a.OnSend(nil) }, "OnSend was given nil", "pass a value"},
		{here(), func(a app) { route(a, "/", ok, fastify.WithPreHandler(nil)) }, "is nil", "pass a function"},
		{here(), func(a app) { route(a, "/", ok, fastify.WithStatus(99)) }, "99 is not", "from 200 to 599"},
		{here(), func(a app) { route(a, "/", ok, fastify.WithRouteBodyLimit(0)) }, "0 bytes", "1 or more"},
		{here(), func(a app) { route(a, "/", ok, fastify.WithContentType("a b")) }, `"a b"`, "use one like"},
		{here(), func(a app) { route(a, "/", ok, fastify.WithResponseSchema("2x", "{}")) }, `"2x"`, "use one like"},
		{here(), func(a app) { fastify.Get(a, "/", say(aged{}), fastify.WithResponseSchema("200", `{"type":"array"}`)) }, "aged", "mend the type or"},
		{here(), func(a app) { fastify.Post(a, "/", echo[aged], fastify.WithBodySchema(`{"type":"array"}`)) }, "aged", "array"},
		{here(), func(a app) { fastify.Post(a, "/", echo[aged], fastify.WithBodySchema(`{"$ref":"user#"}`)) }, "user", "AddSchema"},
		{here(), func(a app) { fastify.Get(a, "/", say[io.Reader](nil)) }, "no JSON form", "Reply.Stream"},
		{here(), func(a app) { a.AddSchema("{}") }, `no "$id"`, "give it one"},
		{here(), func(a app) { a.AddSchema(`{"$id":"a"}`); a.AddSchema(`{"$id":"a"}`) }, `"$id" "a"`, "rename or remove"},
		{here(), func(a app) { fastify.Decorate(a, key, 1); fastify.Decorate(a, key, 2) }, `"db"`, "remove one"},
		{here(), func(a app) { a.SetErrorHandler(rethrow); a.SetErrorHandler(rethrow) }, "error handler", "remove one"},
		{here(), func(a app) { a.SetNotFoundHandler(pass); a.SetNotFoundHandler(pass) }, "not-found handler", "remove it"},
		{here(), func(a app) { a.AddContentTypeParser("csv", csv) }, `"csv" is not`, "use one like"},
		{here(), func(a app) { a.Register(func(app) error { return errors.New("set DB_URL") }) }, "the plugin failed", "set DB_URL"},
	} {
		a := fastify.New()
		c.setUp(a)
		_, err := a.Build()
		for _, part := range []string{c.where, c.what, c.remedy} {
			assert.ErrorContains(t, err, part)
		}
	}
}

func TestBuildReturnsAllMistakes(t *testing.T) {
	app := fastify.New(fastify.WithBodyLimit(-1))
	app.Use(nil)
	fastify.Get(app, "/", say(""), fastify.WithStatus(1))
	_, err := app.Build()
	for _, part := range []string{"-1 bytes", "Use was given nil", "1 is not a final"} {
		assert.ErrorContains(t, err, part)
	}
}

func TestAChangeAfterBuildIsAnErrorAndHasNoEffect(t *testing.T) {
	type app = *fastify.App
	var route *fastify.Route
	for where, change := range map[string]func(app){
		styletest.Here(): func(a app) { fastify.Get(a, "/late", say("")) },
		styletest.Here(): func(a app) { a.Use(deny) },
		styletest.Here(): func(a app) { a.OnRequest(func(*fastify.Request) error { return io.EOF }) },
		styletest.Here(): func(a app) { a.Register(func(app) error { panic("the plugin ran") }) },
		styletest.Here(): func(a app) { fastify.Decorate(a, web.NewKey[int]("n"), 1) },
		styletest.Here(): func(app) { route.Apply(fastify.WithStatus(201)) },
	} {
		a := fastify.New()
		a.OnRoute(func(r *fastify.Route) { route = r })
		fastify.Get(a, "/", say(""))
		client := memory.New(build(t, a))
		change(a)
		assert.Equal(t, []int{200, 404}, []int{client.Get("/").Status, client.Get("/late").Status})
		_, err := a.Build()
		require.ErrorContains(t, err, where)
		assert.ErrorContains(t, err, "move it before Build")
	}
}
