package nest_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
)

// twins are the apps of testdata/original.mjs.
var twins = map[string]func(nest.Platform) (web.Handler, error){
	"order": orderApp, "filters": filtersApp, "exceptions": exceptionsApp, "validation": validationApp,
	"metadata": metadataApp, "results": resultsApp, "paths": pathsApp, "bodies": bodiesApp, "scopes": scopesApp,
}

type (
	caching    struct{}
	wrapping   struct{}
	recovering struct{}
	mapping    struct{}
	retrying   struct{}
)

func (caching) Intercept(c nest.ExecutionContext) error {
	return c.SetResult(map[string]bool{"cached": true})
}

func (wrapping) Intercept(c nest.ExecutionContext) error {
	if err := c.Next(); err != nil {
		return err
	}
	return c.SetResult(map[string]any{"data": c.Result()})
}

func (recovering) Intercept(c nest.ExecutionContext) error {
	if c.Next() != nil {
		return c.SetResult(map[string]bool{"recovered": true})
	}
	return nil
}

func (mapping) Intercept(c nest.ExecutionContext) error {
	if c.Next() != nil {
		return web.NewError(502, "")
	}
	return nil
}

func (retrying) Intercept(c nest.ExecutionContext) error {
	if c.Next() != nil {
		return c.Next()
	}
	return nil
}

type anyBody = struct{ Body schema.Value }

func marking[In any](_ *plain, ctx context.Context, _ In) (okay, error) {
	mark(web.FromContext(ctx), "handler")
	return okay{true}, nil
}

func orderApp(on nest.Platform) (web.Handler, error) {
	tries := 0
	return build(&nest.Module{
		Imports: []*nest.Module{{AppWide: []nest.Option{nest.UseGuard[tracedGuard[imported]](), nest.UseMiddleware(tracedMiddleware("imported"))}}},
		AppWide: traced[module](nest.UseMiddleware(tracedMiddleware("module"))),
		Controllers: []nest.Controller{
			control("order", traced[controller](nest.UseGuard[tracedGuard[second]](),
				nest.Post("all", marking[anyBody], traced[route]()...),
				nest.Post("fails", func(*plain, context.Context, anyBody) (none, error) { return none{}, web.NewError(409, "taken") }, traced[route]()...),
				nest.Post("refused", marking[anyBody], nest.UseGuard[refusingGuard](), nest.UseGuard[tracedGuard[route]]()),
				nest.Get("cached", marking[none], nest.UseInterceptor[caching]()),
				nest.Get("wrapped", marking[none], nest.UseInterceptor[wrapping]()),
				nest.Get("recovered", failing(errors.New("x")), nest.UseInterceptor[recovering]()),
				nest.Get("mapped", failing(errors.New("x")), nest.UseInterceptor[mapping]()),
				nest.Post("retried", func(_ *plain, _ context.Context, in anyBody) (schema.Value, error) {
					if tries++; tries%2 == 1 {
						return schema.Value{}, errors.New("x")
					}
					return in.Body, nil
				}, nest.UseInterceptor[retrying]()),
			)...),
			control("plain", nest.Get("", marking[none])),
		},
	}, on, traced[app](nest.UseMiddleware(tracedMiddleware("app")))...)
}

type domainError struct{}

func (domainError) Error() string { return "domain" }

type throwingFilter struct{}

func (throwingFilter) Catch(_ domainError, c nest.ExecutionContext) error {
	mark(c, "filter throwing")
	return web.NewError(404, "")
}

func filtersApp(on nest.Platform) (web.Handler, error) {
	domain := failing(fmt.Errorf("wrapped: %w", domainError{}))
	block := func(web.Handler) web.Handler {
		return web.HandlerFunc(func(*web.Exchange) error { return web.NewError(401, "") })
	}
	return build(&nest.Module{
		AppWide: []nest.Option{nest.UseFilter[tracedFilter[module, error]]()},
		Controllers: []nest.Controller{
			control("blocked", nest.UseFilter[tracedFilter[controller, error]](), nest.UseMiddleware(block), nest.Get("", ok)),
			control("filters", nest.UseFilter[tracedFilter[controller, domainError]](),
				nest.Get("route", domain, nest.UseFilter[tracedFilter[route, domainError]]()),
				nest.Get("last", domain, nest.UseFilter[tracedFilter[first, error]](), nest.UseFilter[tracedFilter[last, error]]()),
				nest.Get("controller", domain, nest.UseFilter[tracedFilter[route, *web.Error]]()),
				nest.Get("app", failing(web.NewError(404, ""))),
				nest.Get("own-body", failing(&nest.Exception{Status: 409, Body: okay{}})),
				nest.Get("module", failing(errors.New("x"))),
				nest.Get("guard", ok, nest.UseGuard[refusingGuard](), nest.UseFilter[tracedFilter[route, *web.Error]]()),
				nest.Get("rethrown", domain, nest.UseFilter[throwingFilter]()),
			),
		},
	}, on, nest.UseFilter[tracedFilter[app, *web.Error]]())
}

func exceptionsApp(on nest.Platform) (web.Handler, error) {
	var routes []nest.Option
	for name, err := range map[string]error{
		"bare":          web.NewError(404, ""),
		"message":       web.NewError(404, "no such cat"),
		"unauthorized":  &nest.Exception{Status: 401},
		"large":         web.NewError(413, ""),
		"unprocessable": web.NewError(422, "no"),
		"internal":      web.NewError(500, ""),
		"explained":     &web.Error{Status: 503, Message: "come back later", Cause: errors.New("secret")},
		"coded":         &web.Error{Status: 409, Message: "taken", Code: "EMAIL_TAKEN"},
		"text":          &nest.Exception{Status: 429, Body: "slow down"},
		"list":          &nest.Exception{Status: 400, Body: []string{"a is odd", "b is even"}},
		"object": &nest.Exception{Status: 402, Body: struct {
			Reason string `json:"reason"`
			Left   int    `json:"left"`
		}{Reason: "quota"}},
		"unknown": errors.New("secret"),
	} {
		routes = append(routes, nest.All(name, failing(err)))
	}
	return build(serving(routes...), on)
}

type kitten struct {
	_     struct{} `additionalProperties:"false"`
	Name  string   `json:"name" minLength:"2"`
	Age   int      `json:"age" minimum:"0"`
	Email string   `json:"email,omitempty" format:"email"`
	Items []struct {
		SKU string `json:"sku" minLength:"2"`
	} `json:"items,omitempty"`
}

type trimming struct{}

func (trimming) Transform(_ nest.ExecutionContext, body schema.Value) (schema.Value, error) {
	name, _ := body.Get("name")
	return body.With("name", schema.String(strings.TrimSpace(name.Text()))), nil
}

type page struct {
	Limit int `query:"limit" default:"10" maximum:"50"`
}

type byNumber struct {
	ID int `path:"id"`
}

func validationApp(on nest.Platform) (web.Handler, error) {
	return build(serving(
		nest.Post("cats", echo[kitten]),
		nest.Put("cats", echo[kitten], nest.UsePipe[trimming]()),
		nest.Get("cats", func(_ *plain, _ context.Context, in page) (any, error) { return map[string]int{"limit": in.Limit}, nil }),
		nest.Get("cats/:id", func(_ *plain, _ context.Context, in byNumber) (any, error) { return map[string]int{"id": in.ID}, nil }),
	), on)
}

var (
	roles  = nest.NewMetadata[[]string]("roles")
	public = nest.NewMetadata[bool]("public")
)

type roleGuard struct{}

func (roleGuard) CanActivate(c nest.ExecutionContext) (bool, error) {
	mark(c, "all "+strings.Join(slices.Concat(roles.All(c)...), "+")+".")
	open, _ := public.Get(c)
	allowed, _ := roles.Get(c)
	return open || slices.Contains(allowed, c.Exchange().Header("X-Role")), nil
}

func metadataApp(on nest.Platform) (web.Handler, error) {
	return build(&nest.Module{
		AppWide: []nest.Option{nest.UseGuard[roleGuard]()},
		Controllers: []nest.Controller{
			control("staff", roles.Set([]string{"editor"}),
				nest.Get("inherited", ok), nest.Get("own", ok, roles.Set([]string{"admin", "owner"})), nest.Get("open", ok, public.Set(true))),
			control("bare", nest.Get("", ok)),
		},
	}, on)
}

func resultsApp(on nest.Platform) (web.Handler, error) {
	noStore := nest.WithHeader("Cache-Control", "no-store")
	return build(serving(
		nest.Get("status", ok), nest.Post("status", ok), nest.Put("status", ok), nest.Patch("status", ok),
		nest.Delete("status", ok), nest.On("options", "status", ok), nest.All("any", ok),
		nest.Post("accepted", ok, nest.WithStatus(202), noStore),
		nest.Delete("gone", ok, nest.WithStatus(204)),
		nest.Get("failed", failing(web.NewError(410, "")), noStore),
		nest.Get("nothing", giving(none{})), nest.Post("nothing", giving(none{})),
		nest.Get("null", giving[*okay](nil)),
		nest.Get("text", giving("<b>hi</b>")),
		nest.Get("csv", giving("a,b"), nest.WithContentType("text/csv; charset=utf-8")),
		nest.Get("bytes", giving([]byte("abc"))),
		nest.Get("number", giving(7)),
		nest.Get("list", giving[[]int](nil)),
		nest.Get("chosen", func(_ *plain, ctx context.Context, _ none) (okay, error) {
			web.FromContext(ctx).SetStatus(203)
			web.FromContext(ctx).SetHeader("Location", "/here")
			return okay{true}, nil
		}),
	), on)
}

func pathsApp(on nest.Platform) (web.Handler, error) {
	named := func(route, param string) nest.Handler[*plain, none, map[string]string] {
		return func(_ *plain, ctx context.Context, _ none) (map[string]string, error) {
			return map[string]string{"route": route, "value": web.FromContext(ctx).Param(param)}, nil
		}
	}
	optional := "page{/:id}"
	if _, onFastify := on.(*fastify.App); onFastify {
		optional = "page/:id?"
	}
	return build(&nest.Module{
		AppWide: []nest.Option{nest.UseMiddlewareAt("cats", tracedMiddleware("cats")), nest.UseMiddlewareAt("health", tracedMiddleware("health"))},
		Controllers: []nest.Controller{
			control("/cats/", nest.Get("", named("list", "id")), nest.Get(":id", named("one", "id")),
				nest.Get("/new", named("new", "id")), nest.Get(":id/toys/", named("toys", "id"))),
			control("files", nest.Get("*", named("files", "*"))),
			control("", nest.Get("", named("root", "id")), nest.Get("health", named("health", "id"), nest.WithoutGlobalPrefix()),
				nest.Get("span/:from-:id", named("span", "id")), nest.Get(optional, named("page", "id"))),
		},
	}, on, nest.UseMiddlewareAt("/api/files", tracedMiddleware("files")), nest.WithGlobalPrefix("api"))
}

func bodiesApp(on nest.Platform) (web.Handler, error) {
	return build(serving(nest.Post("echo", echo[schema.Value]), nest.Delete("ignored", ok)), on)
}

// labelled is a provider that tells which instance it is, and which it was given.
type labelled[Name any] struct {
	label  string
	events *journal
}

func (l *labelled[Name]) OnModuleInit(context.Context) error {
	l.events.add("init " + nameOf[Name]())
	return nil
}

func (l *labelled[Name]) OnApplicationBootstrap(context.Context) error {
	l.events.add("bootstrap " + nameOf[Name]())
	return nil
}

func label[Name any](events *journal, counts map[string]int, needs ...string) *labelled[Name] {
	name := nameOf[Name]()
	counts[name]++
	return &labelled[Name]{fmt.Sprintf("%s%d(%s)", name, counts[name], strings.Join(needs, ",")), events}
}

func scopesApp(on nest.Platform) (web.Handler, error) {
	type labels []string
	type cache struct{}
	events, counts := new(journal), map[string]int{}
	return build(&nest.Module{
		Imports: []*nest.Module{providing("database",
			nest.Provide(func() *labelled[pool] { return label[pool](events, counts) }, nest.Exported()),
			nest.Provide(func() *labelled[tenant] { return label[tenant](events, counts) }, nest.Exported(), nest.RequestScoped()),
		)},
		Providers: []nest.Provider{
			nest.Provide(func(p *labelled[pool]) *labelled[cache] { return label[cache](events, counts, p.label) }),
			nest.Provide(func(p *labelled[pool], t *labelled[tenant]) *labelled[repository] {
				return label[repository](events, counts, p.label, t.label)
			}),
		},
		Controllers: []nest.Controller{
			nest.Control("scoped", func(r *labelled[repository], t *labelled[tenant], c *labelled[cache]) labels {
				return labels{r.label, t.label, c.label}
			}, nest.Get("", func(l labels, _ context.Context, _ none) (labels, error) { return l, nil })),
			control("events", nest.Get("", func(*plain, context.Context, none) ([]string, error) { return events.list(), nil })),
		},
	}, on)
}
