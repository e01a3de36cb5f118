package bodyparse

import (
	"cmp"
	"fmt"
)

const (
	defaultMaxParts       = 1000
	defaultMaxFiles       = 100
	defaultMaxFieldBytes  = 1 << 20
	defaultMaxMemoryBytes = 256 << 10
)

// formConfig holds the options for forms and multipart bodies. A zero field means the default.
type formConfig struct {
	maxParts       int
	maxFiles       int
	maxFileBytes   int64
	maxFieldBytes  int64
	maxMemoryBytes int64
	tempDir        string
	literalNames   bool
	// badOption is the first of these options that was given a senseless limit.
	badOption error
}

func (c *formConfig) requirePositive(option string, n int64) {
	if n < 1 && c.badOption == nil {
		c.badOption = fmt.Errorf("bodyparse: %s(%d): the limit must be at least 1", option, n)
	}
}

func (c *config) partLimit() int     { return cmp.Or(c.maxParts, defaultMaxParts) }
func (c *config) fileLimit() int     { return cmp.Or(c.maxFiles, defaultMaxFiles) }
func (c *config) fileBytes() int64   { return cmp.Or(c.maxFileBytes, c.maxBytes) }
func (c *config) fieldBytes() int64  { return cmp.Or(c.maxFieldBytes, defaultMaxFieldBytes) }
func (c *config) memoryBytes() int64 { return cmp.Or(c.maxMemoryBytes, defaultMaxMemoryBytes) }

// WithMaxParts refuses a multipart body of more than n parts, fields and files together, with
// status 413. The default is 1,000.
func WithMaxParts(n int) Option {
	return func(c *config) { c.maxParts = n; c.requirePositive("WithMaxParts", int64(n)) }
}

// WithMaxFiles refuses a multipart body of more than n files with status 413. The default is 100.
func WithMaxFiles(n int) Option {
	return func(c *config) { c.maxFiles = n; c.requirePositive("WithMaxFiles", int64(n)) }
}

// WithMaxFileBytes refuses a file of more than n bytes with status 413. By default only
// [WithMaxBytes], which counts the whole body, bounds a file.
func WithMaxFileBytes(n int64) Option {
	return func(c *config) { c.maxFileBytes = n; c.requirePositive("WithMaxFileBytes", n) }
}

// WithMaxFieldBytes refuses a multipart field that is no file and has more than n bytes, with
// status 413. It also bounds all such fields of a bound form together, since they are held in
// memory. The default is 1 MiB.
func WithMaxFieldBytes(n int64) Option {
	return func(c *config) { c.maxFieldBytes = n; c.requirePositive("WithMaxFieldBytes", n) }
}

// WithMaxMemoryBytes keeps at most n bytes of a body's files in memory, and spools the files that
// do not fit to disk. The default is 256 KiB.
func WithMaxMemoryBytes(n int64) Option {
	return func(c *config) { c.maxMemoryBytes = n; c.requirePositive("WithMaxMemoryBytes", n) }
}

// WithTempDir spools files to dir in place of [os.TempDir].
func WithTempDir(dir string) Option { return func(c *config) { c.tempDir = dir } }

// WithLiteralNames takes the brackets in the names of a form as plain text, as Node's querystring
// does: a[b]=1 sets the property "a[b]".
func WithLiteralNames() Option { return func(c *config) { c.literalNames = true } }
