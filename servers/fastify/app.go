// Package fastify is the Fastify programming model: typed handlers, schemas
// compiled at set-up, hooks at each stage of a request, and plugins that keep
// what they add to themselves.
//
// A handler takes an input struct and returns its reply. Fields tagged path,
// query, header or cookie, and a field named Body, are filled and checked before
// it runs. The most specific route wins, and letter case and a trailing slash matter.
//
// Patterns are Fastify's: "/users/:id", "/users/:id?", `/posts/:year(\d+)` and "/files/*".
package fastify

import (
	"context"
	"io"
	"strings"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/web"
)

// App is an application, or the scope of one of its plugins. A scope inherits
// hooks, middleware, decorations, parsers, shared schemas and handlers for
// errors from its parent, and gives nothing back. Set it up from one goroutine,
// then call [App.Build].
type App struct {
	shared *shared
	parent *App
	prefix string

	decorations map[any]any // from a *web.Key[T] to a T
	documents   []string
	parsers     map[string]Parser
	forms       bool
	onError     ErrorHandler
}

// shared is what the scopes of one application have in common. Its lists are in
// the order of registration, which is the order that hooks run in.
type shared struct {
	settings
	root      *App
	additions []addition
	routes    []*Route
	notFound  []*Route
	onReady   []func(context.Context) error
	onClose   []func(context.Context) error
	mistakes  setup.Errors
}

// addition is one hook or middleware, and the scope that it was added to.
type addition struct {
	scope      *App
	site       setup.Site
	stage      stage
	hook       Hook
	onError    ErrorHook
	onRoute    func(*Route)
	middleware web.Middleware
	prefix     string
}

// New returns an empty application.
func New(options ...Option) *App {
	app := &App{shared: &shared{settings: settings{maxParamBytes: 100}}}
	app.shared.root = app
	for _, option := range options {
		option(&app.shared.settings)
	}
	return app
}

// Plugin adds to a scope. To let its additions reach the caller's scope, as
// fastify-plugin does, call it directly rather than register it.
type Plugin func(app *App) error

// Register runs a plugin at once in a new scope. Build reports its error.
func (a *App) Register(plugin Plugin) { a.RegisterAt("", plugin) }

// RegisterAt is like [App.Register] and puts the plugin's routes below prefix.
func (a *App) RegisterAt(prefix string, plugin Plugin) {
	if !a.open("Register", plugin != nil) {
		return
	}
	if prefix != "" && !strings.HasPrefix(prefix, "/") {
		prefix = "/" + prefix
	}
	if err := plugin(&App{shared: a.shared, parent: a, prefix: a.below(prefix)}); err != nil {
		a.shared.mistakes.Addf(setup.Here(), "the plugin failed: %w", err)
	}
}

// Prefix returns the prefix of the scope's routes.
func (a *App) Prefix() string { return a.prefix }

func (a *App) below(pattern string) string {
	if strings.HasPrefix(pattern, "/") {
		return strings.TrimSuffix(a.prefix, "/") + pattern
	}
	return a.prefix + pattern
}

// open reports whether a change may be made, and records why not.
func (a *App) open(change string, given bool) bool {
	if a.shared.mistakes.Frozen(change) {
		return false
	}
	if !given {
		a.shared.mistakes.Addf(setup.Here(), "%s was given nil; pass a function", change)
	}
	return given
}

func (a *App) add(change string, given bool, add addition) {
	if a.open(change, given) {
		add.scope, add.site = a, setup.Here()
		a.shared.additions = append(a.shared.additions, add)
	}
}

// inherits reports whether a is scope or lies within it.
func (a *App) inherits(scope *App) bool {
	for ; a != nil; a = a.parent {
		if a == scope {
			return true
		}
	}
	return false
}

// Use runs shared middleware around the whole lifecycle of the scope's routes,
// and around CORS preflights for them.
func (a *App) Use(middleware ...web.Middleware) { a.UseAt("", middleware...) }

// UseAt is like [App.Use] for those of the scope's requests that are at or below prefix.
func (a *App) UseAt(prefix string, middleware ...web.Middleware) {
	if prefix != "" {
		prefix = a.below(prefix)
	}
	for _, m := range middleware {
		a.add("Use", m != nil, addition{middleware: m, prefix: prefix})
	}
}

// AddSchema shares a JSON Schema document, which must have an "$id", with the
// route schemas of this scope.
func (a *App) AddSchema(document string) {
	if !a.open("AddSchema", true) {
		return
	}
	value, err := schema.ParseValue([]byte(document))
	if err != nil {
		a.shared.mistakes.Addf(setup.Here(), "the shared schema is not JSON: %w", err)
	} else if id, _ := value.Get("$id"); id.Kind() != schema.KindString {
		a.shared.mistakes.Addf(setup.Here(), `the shared schema has no "$id"; give it one, for "$ref" to name`)
	} else {
		a.documents = append(a.documents, document)
	}
}

// Parser reads a body of a custom media type. Its result is checked and bound
// like a JSON body. An error without a status of its own is answered with 400.
type Parser func(req *Request, body io.Reader) (schema.Value, error)

// AddContentTypeParser reads bodies of a media type, such as "text/csv", with
// parser in this scope. The type "*" stands for all that have no other parser.
func (a *App) AddContentTypeParser(mediaType string, parser Parser) {
	if !a.open("AddContentTypeParser", parser != nil) {
		return
	}
	mediaType = strings.ToLower(mediaType)
	if a.parsers[mediaType] != nil {
		a.shared.mistakes.Addf(setup.Here(), "this scope already has a parser for %s; remove one, or register the other in a plugin", mediaType)
	}
	if a.parsers == nil {
		a.parsers = map[string]Parser{}
	}
	a.parsers[mediaType] = parser
}

// AcceptForms lets the scope's routes read URL-encoded and multipart bodies,
// beside JSON and text. A Body with bodyparse.File fields needs no such call.
func (a *App) AcceptForms() {
	if a.open("AcceptForms", true) {
		a.forms = true
	}
}
