package router

// An Option changes the rules of a [Tree], for all of its routes and queries.
type Option func(*config)

type config struct {
	ignoreCase    bool
	ignoreSlash   bool
	duplicates    bool
	emptyParams   bool
	maxParamBytes int
}

// WithIgnoreCase makes static text match ASCII letters of either case, and
// compiles constraints as with (?i). Parameters keep the request's case.
func WithIgnoreCase() Option { return func(c *config) { c.ignoreCase = true } }

// WithIgnoreTrailingSlash disregards one slash at the end of each path and each
// pattern. [Params.Rest] and a wildcard that ends its pattern still include it.
func WithIgnoreTrailingSlash() Option { return func(c *config) { c.ignoreSlash = true } }

// WithDuplicates accepts routes that would conflict, for a tree that is read in
// order of registration. Among them [Tree.Find] picks the earliest.
func WithDuplicates() Option { return func(c *config) { c.duplicates = true } }

// WithEmptyParams lets a parameter match no text, so that "/users/:id" matches
// "/users/".
func WithEmptyParams() Option { return func(c *config) { c.emptyParams = true } }

// WithMaxParamBytes makes a lookup fail with [ErrParamTooLong] if the route that
// it finds has a parameter of more than n decoded bytes. Wildcards are not
// limited. Zero or less, the default, sets no limit.
func WithMaxParamBytes(n int) Option { return func(c *config) { c.maxParamBytes = n } }
