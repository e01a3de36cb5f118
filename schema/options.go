package schema

import (
	"fmt"
	"strings"

	"github.com/lamina-http/lamina/internal/formats"
)

// Option changes how [Parse], [For] and [ForType] read a schema.
type Option func(*config)

type config struct {
	documents       []suppliedDocument
	formats         map[string]func(string) bool
	strictFormats   bool
	annotateFormats bool
}

type suppliedDocument struct {
	uri  string
	text string
}

func newConfig(opts []Option) *config {
	c := &config{formats: map[string]func(string) bool{}}
	for _, opt := range opts {
		opt(c)
	}
	return c
}

// WithDocument supplies a document that references may name: by uri, which may
// be empty, and by each "$id" in it. It must be JSON, but is read as a schema
// only if something refers to it.
func WithDocument(uri string, doc []byte) Option {
	document := suppliedDocument{uri, string(doc)}
	return func(c *config) { c.documents = append(c.documents, document) }
}

// WithStrictFormats makes a format that has no check an error. Without it, such
// a format only annotates.
func WithStrictFormats() Option { return func(c *config) { c.strictFormats = true } }

// WithFormatsAsAnnotations asserts no format, unless a metaschema asks for the
// format-assertion vocabulary.
func WithFormatsAsAnnotations() Option { return func(c *config) { c.annotateFormats = true } }

// WithFormat adds a format of strings or replaces a built-in one. The check must
// be safe for concurrent use. A nil check makes the format known but not asserted.
func WithFormat(name string, check func(string) bool) Option {
	var guarded func(string) bool
	if check != nil {
		// A decoder may pass a view of its buffer, which check must not get to keep.
		guarded = func(text string) bool { return check(strings.Clone(text)) }
	}
	return func(c *config) { c.formats[name] = guarded }
}

// setFormat gives s a format and its check; demanded is a metaschema's wish to assert.
func (c *config) setFormat(s *Schema, name string, demanded bool) error {
	check, known := c.formats[name]
	if !known {
		check = formats.Lookup(name)
		known = check != nil
	}
	if !known && (c.strictFormats || demanded) {
		return fmt.Errorf("the format %q is unknown; add it with WithFormat", name)
	}
	if c.annotateFormats && !demanded {
		check = nil
	}
	s.Format, s.CheckFormat = name, check
	return nil
}
