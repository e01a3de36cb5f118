package fastify

import (
	"fmt"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/web"
)

// Option adjusts an application.
type Option func(*settings)

type settings struct {
	codec         web.Codec
	parser        []bodyparse.Option
	schema        []schema.Option
	routing       []router.Option
	bodyLimit     *int64
	maxParamBytes int

	// A style that runs on this one renders the errors.
	guestOnError func(*web.Exchange, error)
}

func (s *settings) check() error {
	if s.maxParamBytes < 1 {
		return fmt.Errorf("WithMaxParamBytes(%d) allows no parameter; use 1 or more", s.maxParamBytes)
	}
	return checkBodyLimit(s.bodyLimit)
}

func checkBodyLimit(limit *int64) error {
	if limit != nil && *limit < 1 {
		return fmt.Errorf("a body limit of %d bytes allows no body; use 1 or more", *limit)
	}
	return nil
}

// WithBodyLimit sets the largest request body in bytes. The default is 1 MiB.
func WithBodyLimit(bytes int64) Option { return func(s *settings) { s.bodyLimit = &bytes } }

// WithMaxParamBytes sets the length past which a path parameter is refused with
// status 414. The default is 100.
func WithMaxParamBytes(bytes int) Option { return func(s *settings) { s.maxParamBytes = bytes } }

// WithIgnoreCase makes routes match in any letter case.
func WithIgnoreCase() Option {
	return func(s *settings) { s.routing = append(s.routing, router.WithIgnoreCase()) }
}

// WithIgnoreTrailingSlash makes routes match with or without a trailing slash.
func WithIgnoreTrailingSlash() Option {
	return func(s *settings) { s.routing = append(s.routing, router.WithIgnoreTrailingSlash()) }
}

// WithParserOptions adjusts how bodies and queries are decoded. For example,
// bodyparse.WithStripUnknown drops what a closed schema would refuse.
func WithParserOptions(options ...bodyparse.Option) Option {
	return func(s *settings) { s.parser = append(s.parser, options...) }
}

// WithSchemaOptions adjusts how the routes' JSON Schema documents are read.
func WithSchemaOptions(options ...schema.Option) Option {
	return func(s *settings) { s.schema = append(s.schema, options...) }
}

// WithCodec reads and writes JSON with codec in place of the compiled codecs.
// No body is then checked and no reply filtered.
func WithCodec(codec web.Codec) Option { return func(s *settings) { s.codec = codec } }
