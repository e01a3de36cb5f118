package nest_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web"
)

// mistake is a module that cannot be built, the line to blame, and what the error says.
type mistake struct {
	root  *nest.Module
	place string
	says  string
}

func (m mistake) check(t *testing.T, options ...nest.Option) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		_, err := build(m.root, on, options...)
		require.Error(t, err)
		message := strings.ReplaceAll(err.Error(), "nest_test.", "")
		assert.Contains(t, message, m.place+": ")
		assert.Contains(t, message, m.says)
	})
}

func TestProvidersThatNeedEachOtherFailAtStartNamingTheCycle(t *testing.T) {
	mistake{providing("root", nest.Provide(newService), nest.Provide(newRepository), nest.Provide(func(*repository) *pool { return nil })), here(),
		"in a circle: *repository -> *pool -> *repository; move what they share into a third provider"}.check(t)
	mistake{providing("root", nest.Bind[database, database]()), here(), "in a circle: database -> database"}.check(t)
}

func TestAMissingProviderPrintsTheChainAndTheRemedy(t *testing.T) {
	needy, place := providing("repositories", nest.Provide(newRepository, nest.Exported())), here()
	root := func(others ...*nest.Module) *nest.Module {
		return &nest.Module{
			Imports:     append(others, needy),
			Providers:   []nest.Provider{nest.Provide(newService)},
			Controllers: []nest.Controller{nest.Control("/", func(*service) *plain { return nil })},
		}
	}
	const chain = "*plain -> *service -> *repository -> *pool: "
	mistake{root(), place, chain + "no module provides it; add nest.Provide with its constructor to module repositories"}.check(t)
	mistake{root(poolModule("pools")), place, chain + "module pools exports it; add that to the Imports of module repositories"}.check(t)
	mistake{root(providing("pools", nest.Value(pool{}))), place, chain + "no module provides it, but module pools provides pool; ask for that type"}.check(t)

	private, privatePlace := providing("pools", nest.Provide(newPool)), here()
	unexported := chain + "module pools provides it but does not export it; add nest.Exported() at " + privatePlace
	mistake{root(private), place, unexported + ", and import that module in module repositories"}.check(t)
	needy.Imports = []*nest.Module{private}
	mistake{root(), place, unexported}.check(t)

	needy.Imports = []*nest.Module{importing(providing("between"), poolModule("pools"))}
	mistake{root(), place, chain + "module pools exports it"}.check(t)
	needy.Imports = []*nest.Module{poolModule("one"), poolModule("two")}
	mistake{root(), place, chain + "module repositories gets it from both one"}.check(t)
}

type forgetful struct{}

func (forgetful) OnModuleInit() error { return nil }

type pagePipe struct{}

func (pagePipe) TransformInput(_ nest.ExecutionContext, in page) (page, error) {
	if in.Limit == 13 {
		return in, web.NewError(422, "unlucky")
	}
	return page{Limit: in.Limit * 2}, nil
}

func TestAMistakeSaysWhatWhereAndHowToMendIt(t *testing.T) {
	byID := func(*plain, context.Context, byNumber) (none, error) { return none{}, nil }
	for name, m := range map[string]mistake{
		"not a function":    {providing("root", nest.Provide(7)), here(), "not int; to provide a finished value use Value"},
		"no result":         {providing("root", nest.Provide(func() {})), here(), "return T or (T, error)"},
		"variadic":          {providing("root", nest.Provide(func(...int) *pool { return nil })), here(), "wrap it"},
		"provided twice":    {providing("root", nest.Provide(newPool), nest.Provide(newPool)), here(), "already provides *pool"},
		"wrong binding":     {providing("root", nest.Bind[database, int]()), here(), "int cannot stand for database"},
		"missing binding":   {providing("root", nest.Provide(newPool), nest.Provide(func(database) int { return 0 })), here(), "add nest.Bind[database, *pool]()"},
		"context":           {providing("root", nest.Provide(func(context.Context) int { return 0 })), here(), "use the one of OnModuleInit"},
		"failure":           {providing("root", nest.Provide(newRepository), nest.Provide(func() (*pool, error) { return nil, errors.New("no database") })), here(), "making *repository -> *pool: no database"},
		"panic":             {providing("root", nest.Provide(func() *pool { panic("oops") })), here(), "making *pool: panic: oops"},
		"hook's signature":  {providing("root", nest.Value(forgetful{})), here(), "give it the signature of nest.OnModuleInit"},
		"hook's receiver":   {providing("root", nest.Value(hooked[int]{})), here(), "would never run; provide the pointer"},
		"nil controller":    {&nest.Module{Controllers: []nest.Controller{nest.Control("/", func() *plain { return nil })}}, here(), "returned nil"},
		"missing guard":     {serving(nest.Get("/", ok, nest.UseGuard[*keyGuard]())), here(), "*keyGuard: no module provides it"},
		"other receiver":    {serving(nest.Get("/", (*ledgerController).Tenant)), here(), "constructor returns *plain"},
		"nil handler":       {serving(nest.Get[*plain, none, none]("/", nil)), here(), "the handler is nil"},
		"path tag":          {serving(nest.Get("/:name", byID)), here(), "add :id to the pattern"},
		"pattern":           {serving(nest.Get("/a/:", ok)), here(), "needs a name"},
		"conflict":          {serving(nest.Get("/:id", ok), nest.Get("/:name/", ok)), here(), "answers the same requests; remove one"},
		"no method":         {serving(nest.On("", "/", ok)), here(), "use All"},
		"input":             {serving(nest.Post("/", marking[int])), here(), "struct{ Body int }"},
		"output":            {serving(nest.Get("/", giving(make(chan int)))), here(), "chan int"},
		"status":            {serving(nest.Get("/", ok, nest.WithStatus(99))), here(), "from 200 to 599"},
		"header name":       {serving(nest.WithHeader("a b", "c")), here(), "header name"},
		"header value":      {serving(nest.WithHeader("a", "b\r\nc: d")), here(), "control characters"},
		"content type":      {serving(nest.WithContentType("html")), here(), "a media type"},
		"body limit":        {serving(nest.WithBodyLimit(0)), here(), "above zero"},
		"response status":   {serving(nest.WithResponseType[okay]("ok")), here(), `such as "404"`},
		"nil middleware":    {serving(nest.UseMiddleware(nil)), here(), "a function, not nil"},
		"misplaced":         {serving(nest.WithStatus(200)), here(), "WithStatus does not apply to a controller; give it to a route"},
		"prefix in module":  {&nest.Module{AppWide: []nest.Option{nest.WithGlobalPrefix("a")}}, here(), "give it to nest.New"},
		"zero option":       {serving(nest.Get("/", ok, nest.Option{})), here(), "zero Option"},
		"pipe without body": {serving(nest.Get("/", ok, nest.UsePipe[trimming]())), here(), "add a Body field"},
		"idle input pipe":   {serving(nest.UseInputPipe[pagePipe](), nest.Get("/", ok)), here(), "takes a page, but no handler"},
	} {
		t.Run(name, func(t *testing.T) { m.check(t) })
	}
}

func TestAnOverrideOfNothingIsAMistake(t *testing.T) {
	mistake{serving(), here(), "no module provides *pool, so there is nothing to override"}.check(t, nest.Override(nest.Provide(newPool)))
	mistake{serving(), here(), "nothing uses the guard *keyGuard"}.check(t, nest.OverrideGuard[*keyGuard](refusingGuard{}))
	mistake{serving(), here(), "a guard, not nil"}.check(t, nest.OverrideGuard[*keyGuard](nil))
	mistake{serving(), here(), "a provider made with"}.check(t, nest.Override(nest.Provider{}))
}

func TestAllMistakesComeTogetherBeforeAnyConstructorRuns(t *testing.T) {
	_, err := nest.New(&nest.Module{
		Imports:     []*nest.Module{nil},
		Providers:   []nest.Provider{{}, nest.Provide(func() int { t.Error("a constructor ran"); return 0 }), nest.Provide(newService)},
		Controllers: []nest.Controller{{}},
	}, fastify.New())
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, 4)
	for _, line := range lines {
		assert.Contains(t, line, "mistakes_test.go:")
	}
	_, err = nest.New(nil, nil)
	assert.ErrorContains(t, err, "needs a module and a platform")
}

func TestAChangeAfterBuildIsAMistake(t *testing.T) {
	onBoth(t, func(t *testing.T, on nest.Platform) {
		app, err := nest.New(serving(), on)
		require.NoError(t, err)
		_, err = app.Build()
		require.NoError(t, err)
		app.Use(tracedMiddleware("late"))
		_, err = app.Build()
		assert.ErrorContains(t, err, "mistakes_test.go:")
		assert.ErrorContains(t, err, "move it before Build")
	})
}
