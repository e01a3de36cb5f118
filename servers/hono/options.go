package hono

import (
	"fmt"
	"slices"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

// Option adjusts the outermost app, and with it all its sub-apps.
type Option func(*settings)

type settings struct {
	codec     web.Codec
	parser    []bodyparse.Option
	bodyLimit int64 // 0 for the seam's
	routing   []router.Option
	mistake   error
}

// WithBodyLimit sets the largest request body in bytes. The default is 1 MiB.
func WithBodyLimit(bytes int64) Option {
	return func(s *settings) {
		if s.bodyLimit = bytes; bytes <= 0 {
			s.mistake = fmt.Errorf("the body limit is %d; give WithBodyLimit a positive number of bytes", bytes)
		}
	}
}

// WithIgnoreTrailingSlash makes "/a" and "/a/" one path, as Hono's strict: false does.
func WithIgnoreTrailingSlash() Option {
	return func(s *settings) { s.routing = append(s.routing, router.WithIgnoreTrailingSlash()) }
}

// WithParserOptions adjusts how bodies and queries are decoded.
func WithParserOptions(options ...bodyparse.Option) Option {
	return func(s *settings) { s.parser = append(s.parser, options...) }
}

// WithCodec reads and writes JSON with codec in place of the compiled codecs.
// No body is then checked and no reply filtered.
func WithCodec(codec web.Codec) Option { return func(s *settings) { s.codec = codec } }

type codecs struct {
	json, form *bind.Compiler
	replies    *reply.JSON[any]
}

func newCodecs(s settings) *codecs {
	formOptions := append(slices.Clip(s.parser), bodyparse.WithLiteralNames())
	return &codecs{
		json:    bind.NewCompiler(bind.Rules{Codec: s.codec, Parser: s.parser, Accept: bind.Accept(bodyparse.KindJSON)}),
		form:    bind.NewCompiler(bind.Rules{Parser: formOptions, Accept: bind.Accept(bodyparse.KindForm, bodyparse.KindMultipart)}),
		replies: (&reply.Compiler{Codec: s.codec}).Any(),
	}
}
