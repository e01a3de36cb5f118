// Package express is the Express programming model: one ordered stack of
// middleware and routes.
//
// A request goes down the stack until a handler replies. A handler passes it on
// with [Request.Next], or returns an error, after which only error handlers run.
// Letter case and a trailing slash are ignored.
//
// Patterns are those of Express 5: "/users/:id", "/users{/:id}" and "/files/*path".
package express

import (
	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/web"
)

// App is the outermost [Router], with the settings. Set it up from one
// goroutine, then call [App.Build].
type App struct {
	Router
	settings settings
}

// Option adjusts an app.
type Option func(*settings)

type settings struct {
	etag, poweredBy       bool
	caseSensitive, strict bool
	bodyLimit             int64
	codec                 web.Codec
	parser                []bodyparse.Option

	// A style that runs on this one replaces the last resorts.
	notFound web.Handler
	onError  func(*web.Exchange, error)
}

// defaultBodyLimit is Express's "100kb".
const defaultBodyLimit = 100 << 10

// New returns an empty app.
func New(options ...Option) *App {
	app := &App{settings: settings{etag: true, poweredBy: true, bodyLimit: defaultBodyLimit}}
	for _, option := range options {
		option(&app.settings)
	}
	if limit := app.settings.bodyLimit; limit <= 0 {
		app.mistakes.Addf(setup.Here(), "the body limit is %d; give WithBodyLimit a positive number of bytes", limit)
	}
	return app
}

// WithETag says whether replies get a weak ETag. They do by default.
func WithETag(on bool) Option { return func(s *settings) { s.etag = on } }

// WithPoweredBy says whether replies get "X-Powered-By: Express". They do by default.
func WithPoweredBy(on bool) Option { return func(s *settings) { s.poweredBy = on } }

// WithCaseSensitiveRouting makes letter case matter, in mounted routers too.
func WithCaseSensitiveRouting() Option { return func(s *settings) { s.caseSensitive = true } }

// WithStrictRouting makes a trailing slash matter, in mounted routers too.
func WithStrictRouting() Option { return func(s *settings) { s.strict = true } }

// WithBodyLimit sets the largest body in bytes, unless middleware such as [JSON]
// has a limit of its own. The default is 102,400.
func WithBodyLimit(bytes int64) Option { return func(s *settings) { s.bodyLimit = bytes } }

// WithParserOptions adjusts how bodies and queries are decoded.
func WithParserOptions(options ...bodyparse.Option) Option {
	return func(s *settings) { s.parser = append(s.parser, options...) }
}

// WithCodec reads and writes JSON with codec in place of the compiled codecs.
// No body is then checked and no reply filtered.
func WithCodec(codec web.Codec) Option { return func(s *settings) { s.codec = codec } }

func (s *settings) routerOptions() (options []router.Option) {
	if !s.caseSensitive {
		options = append(options, router.WithIgnoreCase())
	}
	if !s.strict {
		options = append(options, router.WithIgnoreTrailingSlash())
	}
	return options
}

// Build freezes the app and its routers and returns a handler for any adapter,
// or every mistake made in setting them up.
func (a *App) Build() (web.Handler, error) {
	rules := bind.Rules{Codec: a.settings.codec, Parser: a.settings.parser, EmptyIsObject: true}
	s := &server{
		settings: a.settings,
		root:     new(compiledRouter),
		replies:  (&reply.Compiler{Codec: a.settings.codec}).Any(),
		unparsed: bind.NewCompiler(rules),
	}
	rules.Accept = bind.Accept(bodyparse.KindJSON, bodyparse.KindForm)
	s.bodiless = bind.NewCompiler(rules)
	if err := s.compile(&a.Router, s.root, nil, nil); err != nil {
		return nil, err
	}
	return s, nil
}
