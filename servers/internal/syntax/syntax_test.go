package syntax_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/syntax"
)

// A recorded case holds an original's answer: its parameters as sorted
// name=value pairs, or one of the constants below.
type recorded struct{ route, path, result string }

const (
	noMatch = "(no match)"
	refused = "(refused)"
)

type translator func(string) (string, error)

// A style uses the router as one original does.
type style struct {
	translate translator
	ordered   bool
	options   []router.Option
}

var (
	express = style{syntax.Express, true, []router.Option{router.WithIgnoreCase(), router.WithIgnoreTrailingSlash()}}
	fastify = style{syntax.Fastify, false, []router.Option{router.WithEmptyParams()}}
	hono    = style{syntax.Hono, true, nil}
)

func (s style) answer(t *testing.T, route, path string) string {
	pattern, err := s.translate(route)
	if err != nil {
		return refused
	}
	tree := router.New[int](s.options...)
	require.NoError(t, tree.Add("GET", pattern, 0))
	var p router.Params
	if s.ordered {
		_, _, err = tree.FindFrom("GET", path, 0, &p)
	} else {
		_, err = tree.Find("GET", path, &p)
	}
	if err != nil {
		return noMatch
	}
	var pairs []string
	for name, value := range p.All() {
		pairs = append(pairs, name+"="+value)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}

// replay checks every case against the original's answer, or against ours where we depart.
func (s style) replay(t *testing.T, cases []recorded, departures ...recorded) {
	for _, d := range departures {
		i := slices.IndexFunc(cases, func(c recorded) bool { return c.route == d.route && c.path == d.path })
		require.True(t, i >= 0 && cases[i] != d, "%v is no departure", d)
		cases = slices.Concat(cases[:i], cases[i+1:], []recorded{d})
	}
	for _, c := range cases {
		if got := s.answer(t, c.route, c.path); got != c.result {
			t.Errorf("%s on %s: got %q, want %q", c.route, c.path, got, c.result)
		}
	}
}

// The reasons for each departure are in docs/router.md.

func TestExpressMatchesAsTheOriginal(t *testing.T) {
	express.replay(t, expressCases,
		recorded{"/admin", "/%61dmin", ""},
		recorded{"/f/*path", "/f//", noMatch},
		recorded{"/f/{*path}", "/f", ""},
		recorded{"*all", "/", "all="},
		recorded{"*all", "/a/b", "all=a/b"},
		recorded{"/*a-*b", "/1-2-", "a=1 b=2-"},
	)
}

func TestFastifyMatchesAsTheOriginal(t *testing.T) {
	fastify.replay(t, fastifyCases,
		recorded{"*", "/", "*="},
		recorded{"*", "/a/b", "*=a/b"},
		recorded{"/:lat-:lng", "/1--", "lat=1- lng="},
	)
}

func TestHonoMatchesAsTheOriginal(t *testing.T) {
	hono.replay(t, honoCases,
		recorded{"/a/*/:id?", "/a/1/2", "id=2"},
		recorded{"/a/*/:id?", "/a/1/2/3", noMatch},
	)
}

func TestErrorsPointIntoTheUsersRoute(t *testing.T) {
	for _, c := range []struct {
		translate translator
		route     string
		offset    int
		reason    string
	}{
		{syntax.Express, "/u/:id?", 6, "reserved"},
		{syntax.Express, "/*a/*", 4, "needs a name"},
		{syntax.Express, "/*a/:a", 4, "used twice"},
		{syntax.Express, "/*a{/b", 3, "never closed"},
		{syntax.Express, "/a%2Fb", 2, "other than %2F"},
		{syntax.Express, "/50%", 3, "must start an escape"},
		{syntax.Express, "users", 0, "start with a slash"},
		{syntax.Fastify, "/a::b/:x((?!y).+)", 8, "look ahead"},
		{syntax.Fastify, "/*/a", 1, "last character"},
		{syntax.Fastify, "/a?", 2, "starts with a parameter"},
		{syntax.Fastify, "/:/a", 1, "needs a name"},
		{syntax.Hono, "/*/:x{(?=y).+}", 5, "look ahead"},
		{syntax.Hono, "/:x{a)(b}", 3, "bad constraint"},
		{syntax.Hono, "/:x{[0-9]+", 3, "never closed"},
		{syntax.Hono, "/:x{a}b", 6, "end its segment"},
		{syntax.Hono, "/:x?/a", 5, "only optional"},
		{syntax.Hono, "/:", 1, "needs a name"},
	} {
		_, err := c.translate(c.route)
		fault, ok := errors.AsType[*router.PatternError](err)
		require.True(t, ok, c.route)
		assert.Equal(t, c.route, fault.Pattern)
		assert.Equal(t, c.offset, fault.Offset, err)
		assert.Contains(t, fault.Reason, c.reason)
	}
}

func TestOpenAPI(t *testing.T) {
	for pattern, want := range map[string][]string{
		"/users/:id":        {"/users/{id}"},
		`/:id(\d+)?`:        {"/{id}", "/"},
		"/a{/:b}{/:c}":      {"/a/{b}/{c}", "/a/{b}", "/a"},
		`/a\:b/\{c\}/:x-:y`: {"/a:b/%7Bc%7D/{x}-{y}"},
		"/files/*":          {"/files/{*}"},
	} {
		got, err := syntax.OpenAPI(pattern)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := syntax.OpenAPI("/:")
	assert.Error(t, err)
}

func FuzzTranslationIsAPatternOrAnError(f *testing.F) {
	for _, c := range slices.Concat(expressCases, fastifyCases, honoCases) {
		if c.path == "" || c.result == noMatch {
			f.Add(c.route)
		}
	}
	f.Fuzz(func(t *testing.T, route string) {
		for _, translate := range []translator{syntax.Express, syntax.Fastify, syntax.Hono} {
			pattern, err := translate(route)
			if err == nil {
				require.NoError(t, router.New[int]().Add("GET", pattern, 0))
				continue
			}
			fault, ok := errors.AsType[*router.PatternError](err)
			require.True(t, ok && fault.Pattern == route && fault.Offset <= len(route), err)
		}
	})
}
