package express

import (
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/web"
)

// BodyOption adjusts body middleware.
type BodyOption func(*bodyParser)

// WithLimit sets the largest body in bytes, in place of the app's.
func WithLimit(bytes int64) BodyOption { return func(p *bodyParser) { p.limit = bytes } }

// WithTypes takes bodies of these media types, such as "text/*", in place of the usual ones.
func WithTypes(types ...string) BodyOption {
	return func(p *bodyParser) {
		for _, name := range types {
			p.types = append(p.types, essence(mediaType(name)))
		}
	}
}

// WithStrict says whether [JSON] takes only an object or an array. It does by default.
func WithStrict(on bool) BodyOption { return func(p *bodyParser) { p.strict = on } }

// WithExtended says whether [URLEncoded] reads a[b]=1 as a nested object. By default it does not.
func WithExtended(on bool) BodyOption { return func(p *bodyParser) { p.extended = on } }

// JSON returns middleware that lets [Bind] decode JSON bodies. An empty one is {}.
// Like the other body middleware it only picks the parser and sets the limit:
// decoding waits for the call that knows the type.
func JSON(options ...BodyOption) Handler {
	return newBodyParser(bodyparse.KindJSON, "application/json", options)
}

// URLEncoded returns middleware that lets [Bind] decode forms.
func URLEncoded(options ...BodyOption) Handler {
	return newBodyParser(bodyparse.KindForm, "application/x-www-form-urlencoded", options)
}

// Multipart returns middleware that lets [Bind] decode multipart forms into
// structs with bodyparse.File fields. The files last until the request ends.
func Multipart(options ...BodyOption) Handler {
	return newBodyParser(bodyparse.KindMultipart, "multipart/form-data", options)
}

// Text returns middleware that lets [Bind] read text/plain into a string.
func Text(options ...BodyOption) Handler {
	return newBodyParser(bodyparse.KindText, "text/plain", options)
}

// Raw returns middleware that sets the limit for application/octet-stream
// bodies, which [Request.RawBody] returns.
func Raw(options ...BodyOption) Handler {
	return newBodyParser(bodyparse.KindOther, typeBinary, options)
}

type bodyParser struct {
	kind             bodyparse.Kind
	usualType        string
	types            []string
	limit            int64
	strict, extended bool
	compiled         atomic.Pointer[appParser]
}

// appParser is a parser under one app's options.
type appParser struct {
	server   *server
	compiler *bind.Compiler
	next     *appParser
}

func newBodyParser(kind bodyparse.Kind, usualType string, options []BodyOption) Handler {
	p := &bodyParser{kind: kind, usualType: usualType, strict: true}
	for _, option := range options {
		option(p)
	}
	return p.handle
}

func (p *bodyParser) handle(req *Request, _ *Response) error {
	length := req.x.ContentLength()
	if length == 0 || !p.takes(req.x.Header("Content-Type")) {
		return req.Next()
	}
	req.mu.Lock()
	first := req.bodies == nil
	if first {
		req.bodies = p.compiler(req.server)
	}
	req.mu.Unlock()
	if first {
		if err := req.server.limitBody(req.x, p.limit, length); err != nil {
			return err
		}
	}
	return req.Next()
}

// limitBody applies an explicit limit, or the app's unless other middleware has set one.
func (s *settings) limitBody(x *web.Exchange, limit, length int64) (err error) {
	if limit <= 0 {
		if limit = x.BodyLimit(); limit == web.DefaultBodyLimit {
			limit = s.bodyLimit
		}
	}
	x.SetBodyLimit(limit)
	if length > limit {
		_, err = x.BodyBytes() // refuses without reading
	}
	return err
}

func (p *bodyParser) takes(contentType string) bool {
	if len(p.types) > 0 {
		name := essence(contentType)
		return slices.ContainsFunc(p.types, func(mediaRange string) bool { return covers(mediaRange, name) })
	}
	if p.kind == bodyparse.KindJSON {
		return bodyparse.MediaKind(contentType) == p.kind
	}
	return essence(contentType) == p.usualType
}

func (p *bodyParser) compiler(s *server) *bind.Compiler {
	for {
		head := p.compiled.Load()
		for known := head; known != nil; known = known.next {
			if known.server == s {
				return known.compiler
			}
		}
		p.compiled.CompareAndSwap(head, &appParser{s, bind.NewCompiler(p.rules(&s.settings)), head})
	}
}

func (p *bodyParser) rules(s *settings) bind.Rules {
	rules := bind.Rules{Codec: s.codec, Parser: slices.Clip(s.parser), Accept: bind.Accept(p.kind), EmptyIsObject: true}
	if len(p.types) > 0 {
		rules.As = p.usualType
	}
	if p.kind == bodyparse.KindJSON && p.strict {
		rules.Parser = append(rules.Parser, bodyparse.WithObjectOrArrayOnly())
	}
	if p.kind == bodyparse.KindForm && !p.extended {
		rules.Parser = append(rules.Parser, bodyparse.WithLiteralNames())
	}
	return rules
}

func (r *Request) parser() *bind.Compiler {
	r.mu.Lock()
	bodies := r.bodies
	r.mu.Unlock()
	if bodies == nil {
		return r.server.unparsed
	}
	return bodies
}

// RawBody returns the bytes of the body, decompressed, before or after [Bind]:
// for example to check a webhook's signature. Do not change them.
func (r *Request) RawBody() ([]byte, error) { return r.x.BodyBytes() }

// Bind decodes the body into a T and checks the rules in its tags. Body
// middleware such as [JSON] must have taken its media type. Return the error as
// it is: it becomes a 400, 413 or 415 that names the cause.
func Bind[T any](req *Request) (T, error) { return bind.Read[T](req.parser(), req.x) }

// BindSchema is like [Bind] but checks against s. A plan is kept for each
// schema, so parse it once, at set-up.
func BindSchema[T any](req *Request, s *schema.Schema) (v T, err error) {
	body, err := req.parser().Body(reflect.TypeFor[T](), s)
	if err == nil {
		err = body.Keep(req.x, &v)
	}
	return v, err
}

// BindQuery is like [Bind] for the query.
func BindQuery[T any](req *Request) (T, error) { return bind.ReadQuery[T](req.server.unparsed, req.x) }

// BindInput fills a struct whose fields are tagged path, query, header or
// cookie, and its field Body, if any, as [Bind] would.
func BindInput[T any](req *Request) (T, error) { return bind.ReadInput[T](req.parser(), req.x) }
