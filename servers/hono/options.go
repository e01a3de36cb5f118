package hono

import (
	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

// Option adjusts an app.
type Option func(*settings)

type settings struct {
	codec     web.Codec
	parser    []bodyparse.Option
	bodyLimit int64
}

// WithBodyLimit sets the largest request body in bytes. The default is 1 MiB.
func WithBodyLimit(bytes int64) Option { return func(s *settings) { s.bodyLimit = bytes } }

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
	return &codecs{
		json:    bind.NewCompiler(bind.Rules{Codec: s.codec, Parser: s.parser, Accept: bind.Accept(bodyparse.KindJSON)}),
		form:    bind.NewCompiler(bind.Rules{Parser: s.parser, Accept: bind.Accept(bodyparse.KindForm, bodyparse.KindMultipart)}),
		replies: (&reply.Compiler{Codec: s.codec}).Any(),
	}
}
