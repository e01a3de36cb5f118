package fastify_test

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/web"
)

// The apps of testdata/original.mjs, which reads the same schema files.
var (
	//go:embed testdata/schemas/common.json
	commonSchema string
	//go:embed testdata/schemas/user.json
	userSchema string
	//go:embed testdata/schemas/rules.json
	rulesSchema string
)

func mark(name string) fastify.Hook {
	return func(req *fastify.Request) error {
		req.Reply().Header("X-Marks", req.Reply().GetHeader("X-Marks")+name+";")
		return nil
	}
}

var stages = []struct {
	name   string
	add    func(*fastify.App, fastify.Hook)
	option func(...fastify.Hook) fastify.RouteOption
}{
	{"onRequest", (*fastify.App).OnRequest, fastify.WithOnRequest},
	{"preParsing", (*fastify.App).PreParsing, fastify.WithPreParsing},
	{"preValidation", (*fastify.App).PreValidation, fastify.WithPreValidation},
	{"preHandler", (*fastify.App).PreHandler, fastify.WithPreHandler},
	{"preSerialization", (*fastify.App).PreSerialization, fastify.WithPreSerialization},
	{"onSend", (*fastify.App).OnSend, fastify.WithOnSend},
	{"onResponse", (*fastify.App).OnResponse, fastify.WithOnResponse},
}

func lifecycleApp(root *fastify.App) {
	var log []string
	step := func(name string) fastify.Hook {
		return func(req *fastify.Request) error {
			log = append(log, name)
			switch name {
			case req.Header("X-Fail"):
				return web.NewError(409, name+" failed")
			case req.Header("X-Reply"):
				return req.Reply().Code(202).Send(object{"from": name})
			}
			return nil
		}
	}
	fastify.Get(root, "/log", func(*fastify.Request, none) (string, error) {
		defer func() { log = nil }()
		return strings.Join(log, " "), nil
	})
	root.Register(plugin(func(outer *fastify.App) {
		for _, stage := range stages {
			stage.add(outer, step("outer."+stage.name))
		}
		outer.OnError(func(_ *fastify.Request, err error) {
			log = append(log, fmt.Sprintf("outer.onError(%d)", web.AsError(err).Status))
		})
		outer.Register(plugin(func(inner *fastify.App) {
			options := []fastify.RouteOption{fastify.WithOnError(func(*fastify.Request, error) { log = append(log, "route.onError") })}
			for _, stage := range stages {
				stage.add(inner, step("inner."+stage.name))
				options = append(options, stage.option(step("route."+stage.name)))
			}
			type counted struct {
				N int `json:"n"`
			}
			fastify.Post(inner, "/run", func(req *fastify.Request, in struct{ Body counted }) (counted, error) {
				return in.Body, step("handler")(req)
			}, options...)
			fastify.Get(inner, "/text", say("plain"))
		}))
		outer.OnRequest(step("late.onRequest"))
	}))
}

func changesApp(app *fastify.App) {
	type named struct {
		Name string `json:"name" minLength:"1"`
	}
	fastify.Post(app, "/unwrap", echo[named], fastify.WithPreParsing(func(req *fastify.Request) error {
		return req.SetBodyStream(base64.NewDecoder(base64.StdEncoding, req.BodyStream()))
	}))
	fastify.Post(app, "/repair", echo[named], fastify.WithPreValidation(func(req *fastify.Request) error {
		if title, found := req.Body().Get("title"); found {
			return req.SetBody(schema.Object().With("name", title))
		}
		return nil
	}))
	fastify.Post(app, "/shout", echo[named], fastify.WithPreHandler(func(req *fastify.Request) error {
		in, _ := fastify.Input[struct{ Body named }](req)
		in.Body.Name = strings.ToUpper(in.Body.Name)
		return fastify.SetInput(req, in)
	}))
	wrap := fastify.WithPreSerialization(func(req *fastify.Request) error {
		return req.Reply().SetPayload(object{"data": req.Reply().Payload(), "secret": 1})
	})
	fastify.Get(app, "/wrap", say(object{"a": 1, "b": 2}), wrap,
		fastify.WithResponseSchema("200", `{"properties": {"data": {"properties": {"a": {"type": "integer"}}}}}`))
	fastify.Get(app, "/wrap-text", say("text"), wrap)
	rewrite := fastify.WithOnSend(func(req *fastify.Request) error {
		return req.Reply().Header("X-Marks", "sent").SetBody(bytes.Replace(req.Reply().Body(), []byte("cat"), []byte("tiger"), 1))
	})
	fastify.Get(app, "/rewrite", say(object{"pet": "cat"}), rewrite)
	fastify.Get(app, "/rewrite-error", refuse(404, "no cat"), rewrite)
}

func errorsApp(root *fastify.App) {
	fail := act(func(req *fastify.Request) error {
		return &web.Error{Status: 409, Code: "E_" + req.Param("who"), Message: req.Param("who")}
	})
	handler := func(name string) fastify.ErrorHandler {
		return func(err error, req *fastify.Request) error {
			_ = mark(name)(req)
			reply := struct {
				By      string `json:"by"`
				Message string `json:"message"`
				Code    string `json:"code,omitempty"`
				Part    string `json:"part,omitempty"`
			}{By: name, Message: err.Error(), Code: fastify.ErrorCode(err)}
			switch failed, invalid := errors.AsType[*fastify.ValidationError](err); {
			case invalid:
				reply.Part = failed.Part
			case err.Error() == "swap" && name == "inner":
				return web.NewError(410, "outer")
			case err.Error() != name:
				return err
			}
			return req.Reply().Send(reply)
		}
	}
	down := errors.New("the database is down")
	fastify.Get(root, "/default/:who", fail)
	fastify.Get(root, "/headers", act(func(req *fastify.Request) error {
		req.Reply().Header("X-Marks", "kept").Type("text/html")
		return web.NewError(403, "no")
	}))
	fastify.Get(root, "/unknown", act(func(*fastify.Request) error { return down }))
	fastify.Get(root, "/coded", act(func(req *fastify.Request) error { req.Reply().Code(404); return down }))
	fastify.Get(root, "/sent", act(func(req *fastify.Request) error { return req.Reply().Send(web.NewError(418, "tea")) }))
	fastify.Get(root, "/unset", refuse(409, "x"), fastify.WithErrorHandler(func(_ error, req *fastify.Request) error {
		return req.Reply().Send(object{"handled": true})
	}))
	root.Register(plugin(func(outer *fastify.App) {
		outer.OnError(func(req *fastify.Request, _ error) { _ = mark("onError")(req) })
		outer.Register(plugin(func(inner *fastify.App) {
			fastify.Get(inner, "/nested/:who", fail, fastify.WithErrorHandler(handler("route")))
			fastify.Get(inner, "/checked", say("ok"), fastify.WithQuerySchema(`{"properties": {"n": {"type": "integer"}}}`))
			inner.SetErrorHandler(handler("inner"))
		}))
		fastify.Get(outer, "/sibling/:who", fail)
		outer.SetErrorHandler(handler("outer"))
	}))
}

func scopesApp(root *fastify.App) {
	color, size, role := web.NewKey[string]("color"), web.NewKey[string]("size"), web.NewKey[string]("role")
	show := func(req *fastify.Request, _ none) (string, error) {
		c, _ := fastify.Decoration(req.App(), color)
		s, _ := fastify.Decoration(req.App(), size)
		r, _ := fastify.Config(req, role)
		return fmt.Sprintf("%s %s %s %s", req.Route(), c, cmp.Or(s, "-"), cmp.Or(r, "-")), nil
	}
	give := act(func(req *fastify.Request) error { return req.Reply().CallNotFound() })
	fastify.Decorate(root, color, "red")
	root.OnRequest(mark("root"))
	fastify.Get(root, "/", show)
	fastify.Get(root, "/give", give)
	root.RegisterAt("/v1", plugin(func(v1 *fastify.App) {
		fastify.Decorate(v1, size, "big")
		v1.OnRequest(mark("v1"))
		v1.OnRoute(func(route *fastify.Route) { route.Apply(fastify.WithPreHandler(mark("onRoute"))) })
		v1.SetNotFoundHandler(func(req *fastify.Request) error { return req.Reply().Send("v1 has no " + req.URL()) })
		fastify.Get(v1, "/", show)
		fastify.Get(v1, "/admin", show, fastify.WithConfig(role, "admin"))
		v1.RegisterAt("/teams/:team", plugin(func(team *fastify.App) {
			fastify.Decorate(team, color, "blue")
			team.OnRequest(mark("team"))
			fastify.Get(team, "", show)
			fastify.Get(team, "/name", func(req *fastify.Request, _ none) (string, error) { return req.Param("team"), nil })
			fastify.Get(team, "/give", give)
		}))
	}))
	root.RegisterAt("/v2/", plugin(func(v2 *fastify.App) {
		v2.OnRequest(mark("v2"))
		fastify.Get(v2, "/", show)
		fastify.Get(v2, "/a", show)
	}))
	root.RegisterAt("v3", plugin(func(v3 *fastify.App) {
		fastify.Get(v3, "/a", show)
		v3.SetNotFoundHandler(func(req *fastify.Request) error { return req.Reply().Send("fallback") })
	}))
}

func routesApp(app *fastify.App) {
	for _, pattern := range []string{"/u/:a", "/u/me", "/u/:a/posts/:b?", `/n/:a(^\d+$)`, "/geo/:a-:b", "/f/:a.json", "/files/*", "/at::now", "/café"} {
		fastify.Get(app, pattern, func(req *fastify.Request, _ none) (string, error) {
			return strings.Join([]string{req.Route(), req.Param("a"), req.Param("b"), req.Param("*")}, "|"), nil
		})
	}
	fastify.All(app, "/all", func(req *fastify.Request, _ none) (string, error) { return req.Method(), nil })
	fastify.On(app, "HEAD", "/own", act(func(req *fastify.Request) error { return req.Reply().Header("X-Marks", "head").Send(nil) }))
	fastify.Get(app, "/own", say("get"))
	fastify.Get(app, "/bytes", say([]byte("ab")))
	fastify.Get(app, "/empty", say(none{}))
	fastify.Get(app, "/none", say(object{"a": 1}), fastify.WithStatus(204))
	fastify.Get(app, "/null", say[*int](nil))
	fastify.Get(app, "/html", act(func(req *fastify.Request) error { return req.Reply().Type("text/html").Send("<p>") }))
	fastify.Get(app, "/problem", say(object{"a": 1}), fastify.WithContentType("application/problem+json"))
	fastify.Get(app, "/cookies", act(func(req *fastify.Request) error {
		return req.Reply().Header("set-cookie", "a=1").Header("set-cookie", "b=2").Header("x-marks", "1").Header("x-marks", "2").Send(nil)
	}))
	fastify.Get(app, "/away", act(func(req *fastify.Request) error { return req.Reply().Redirect("/u/me") }))
	fastify.Get(app, "/moved", act(func(req *fastify.Request) error { return req.Reply().Code(301).Redirect("/u/me") }))
}

func lenientApp(app *fastify.App) {
	fastify.Get(app, "/users/:a", func(req *fastify.Request, _ none) (string, error) { return req.Param("a"), nil })
}

func textParser(parse func(string) (schema.Value, error)) fastify.Parser {
	return func(_ *fastify.Request, body io.Reader) (schema.Value, error) {
		text, err := io.ReadAll(body)
		if err != nil {
			return schema.Value{}, err
		}
		return parse(string(text))
	}
}

func bodiesApp(root *fastify.App) {
	wrap := func(_ *fastify.Request, in struct{ Body *schema.Value }) (object, error) {
		return object{"got": in.Body}, nil
	}
	prefixed := func(prefix string) fastify.Parser {
		return textParser(func(text string) (schema.Value, error) { return schema.String(prefix + text), nil })
	}
	fastify.Post(root, "/any", wrap)
	fastify.Post(root, "/small", wrap, fastify.WithRouteBodyLimit(8))
	fastify.Post(root, "/ignore", say("ignored"))
	root.Register(plugin(func(csv *fastify.App) {
		csv.AddContentTypeParser("text/csv", textParser(func(text string) (schema.Value, error) {
			switch text {
			case "refuse":
				return schema.Value{}, web.NewError(422, "refused")
			case "break":
				return schema.Value{}, errors.New("broken")
			}
			var cells []schema.Value
			for cell := range strings.SplitSeq(text, ",") {
				cells = append(cells, schema.String(cell))
			}
			return schema.Array(cells...), nil
		}))
		fastify.Post(csv, "/csv", func(_ *fastify.Request, in valueBody) (object, error) {
			return object{"got": in.Body}, nil
		}, fastify.WithBodySchema(`{"type": "array", "maxItems": 2}`))
		csv.Register(plugin(func(rest *fastify.App) {
			rest.AddContentTypeParser("*", prefixed("rest:"))
			fastify.Post(rest, "/rest", wrap)
		}))
	}))
	root.Register(plugin(func(own *fastify.App) {
		own.AddContentTypeParser(typeJSON, prefixed("own:"))
		fastify.Post(own, "/own", wrap)
	}))
}

func validationApp(app *fastify.App) {
	fastify.Post(app, "/", echo[schema.Value], fastify.WithBodySchema(rulesSchema))
}

func textApp(app *fastify.App) {
	type shown struct {
		ID      int      `json:"id"`
		Limit   int      `json:"limit"`
		Tag     []string `json:"tag"`
		On      bool     `json:"on"`
		Q       string   `json:"q"`
		Version int      `json:"version"`
	}
	fastify.Get(app, "/schemas/:id", func(_ *fastify.Request, in struct {
		ID      int      `path:"id"`
		Limit   int      `query:"limit"`
		Tag     []string `query:"tag"`
		On      bool     `query:"on"`
		Q       string   `query:"q"`
		Version int      `header:"X-Version"`
	}) (shown, error) {
		return shown(in), nil
	}, fastify.WithParamsSchema(`{"type": "object", "properties": {"id": {"type": "integer", "minimum": 1}}}`),
		fastify.WithQuerySchema(`{"type": "object", "required": ["q"], "properties": {"limit": {"type": "integer", "maximum": 50, "default": 10},
			"tag": {"type": "array", "items": {"type": "string"}}, "on": {"type": "boolean"}, "q": {"type": "string"}}}`),
		fastify.WithHeadersSchema(`{"type": "object", "required": ["X-Key"],
			"properties": {"X-Version": {"type": "integer", "default": 1}, "X-Key": {"type": "string", "minLength": 2}}}`))

	fastify.Get(app, "/tags/:id", func(_ *fastify.Request, in struct {
		ID      int      `path:"id" minimum:"1"`
		Limit   int      `query:"limit" maximum:"50" default:"10"`
		Tag     []string `query:"tag"`
		On      bool     `query:"on"`
		Q       string   `query:"q" required:"true"`
		Version int      `header:"X-Version" default:"1"`
		Key     string   `header:"X-Key" required:"true" minLength:"2"`
	}) (shown, error) {
		return shown{in.ID, in.Limit, in.Tag, in.On, in.Q, in.Version}, nil
	})
}

func sharedApp(root *fastify.App) {
	const user = `{"$ref": "user#"}`
	root.AddSchema(commonSchema)
	root.Register(plugin(func(users *fastify.App) {
		users.AddSchema(userSchema)
		fastify.Post(users, "/users", echo[schema.Value], fastify.WithBodySchema(user), fastify.WithResponseSchema("200", user))
	}))
	root.Register(plugin(func(other *fastify.App) {
		other.AddSchema(`{"$id": "user", "type": "object", "properties": {"login": {"type": "string"}}, "required": ["login"]}`)
		fastify.Post(other, "/logins", echo[schema.Value], fastify.WithBodySchema(user))
	}))
}

func responsesApp(root *fastify.App) {
	send := func(req *fastify.Request, in struct {
		Status int `path:"status"`
		Body   schema.Value
	}) (schema.Value, error) {
		req.Reply().Code(in.Status)
		return in.Body, nil
	}
	fastify.Post(root, "/only-200/:status", send, fastify.WithResponseSchema("200", `{"type": "object", "properties": {"id": {"type": "integer"}}}`))
	fastify.Get(root, "/misfit", refuse(409, "taken"),
		fastify.WithResponseSchema("4xx", `{"type": "object", "properties": {"reason": {"type": "string"}}, "required": ["reason"]}`))
	root.OnRoute(func(route *fastify.Route) {
		route.Apply(fastify.WithResponseSchema("default", `{"type": "object", "properties": {"message": {"type": "string"}}}`),
			fastify.WithResponseSchema("2xx", `{"type": "object", "properties": {"name": {"type": "string"}, "plan": {"type": "string", "default": "free"}}}`),
			fastify.WithResponseType[struct {
				ID int `json:"id"`
			}]("201"))
	})
	fastify.Post(root, "/send/:status", send)
	fastify.Get(root, "/fail", refuse(409, "taken"))
	fastify.Get(root, "/early", say("late"), fastify.WithOnRequest(func(req *fastify.Request) error {
		return req.Reply().Code(401).Send(object{"message": "who?", "secret": 1})
	}))
	fastify.Get(root, "/text", say("text"))
	fastify.Get(root, "/raw", say(`{"name":"a","secret":1}`), fastify.WithContentType(typeJSON))
}
