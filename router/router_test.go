package router_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/router"
)

// treeOf registers each pattern for GET, with itself as the value.
func treeOf(t *testing.T, opts []router.Option, patterns ...string) *router.Tree[string] {
	t.Helper()
	tree := router.New[string](opts...)
	for _, pattern := range patterns {
		require.NoError(t, tree.Add("GET", pattern, pattern))
	}
	return tree
}

// find describes a lookup as "pattern name=value…", or by its error.
func find(tree *router.Tree[string], path string) string {
	var p router.Params
	pattern, err := tree.Find("GET", path, &p)
	if err != nil {
		return err.Error()
	}
	return strings.Join(append([]string{pattern}, pairs(&p)...), " ")
}

var notFound = router.ErrNotFound.Error()

func TestSyntax(t *testing.T) {
	const miss = "(no match)"
	for _, c := range []struct{ pattern, path, want string }{
		{"/", "/", ""},
		{"/", "", ""},
		{"/*", "", "*="},
		{"/*", "*", miss},
		{"/a", "/a/", miss},
		{"/a", "/A", miss},
		{"/a/b", "/a//b", miss},
		{"/a/b", "/a/./b", miss},
		{"/a/b", "/a%2Fb", miss},
		{"/a/:x", "/a/..", "x=.."},
		{"/a/:x", "/a/", miss},
		{"/a/:x", "/a/5%2525", "x=5%25"},
		{"/a/:x", "/a/b+c%20d", "x=b+c d"},
		{"/admin", "/%61dmin", ""},
		{"/café", "/caf%C3%A9", ""},
		{"/café", "/café", ""},
		{"/50%", "/50%25", ""},
		{"/a/:x?", "/a", ""},
		{"/a/:x?/b", "/a/1/b", "x=1"},
		{"/:x?", "/", ""},
		{"/:a?/:b?", "/1", "a=1"},
		{"/:lat-:lng", "/1.5-2.5", "lat=1.5 lng=2.5"},
		{"/:lat-:lng", "/1-2-3", "lat=1-2 lng=3"},
		{"/:lat-:lng", "/1-2-", miss},
		{"/:lat-:lng", "/%C3%A9%2D%2F", "lat=é lng=/"},
		{`/:lat(-?\d+)-:lng(-?\d+)`, "/-1--2", "lat=-1 lng=-2"},
		{"/:file.json", "/a.b.json", "file=a.b"},
		{"/v:n/x", "/v2/x", "n=2"},
		{"/:file{.:ext}", "/a.tar.gz", "file=a.tar ext=gz"},
		{"/:file{.:ext}", "/a", "file=a"},
		{"/a{/:b{/:c}}", "/a/1/2", "b=1 c=2"},
		{`/:id(\d+)`, "/%34%32", "id=42"},
		{`/:id(\d+)`, "/42%0A", miss},
		{`/:id(^\d+$)`, "/42", "id=42"},
		{`/:id(^a$|^b$)`, "/b", "id=b"},
		{`/:id(a|b)`, "/ab", miss},
		{`/:id([)(]+)`, "/()", "id=()"},
		{`/:id([[:alpha:])]+)`, "/a)", "id=a)"},
		{`/:id(.+)`, "/a%0Ab", "id=a\nb"},
		{`/:id(.+)`, "/a/b", miss},
		{`/:id(.)`, "/%C3%A9", "id=é"},
		{`/:a(.+?\b):b`, "/xy-z", "a=xy b=-z"},
		{"/files/*path", "/files/a/b%20c/", "path=a/b c/"},
		{"/files/*path", "/files/", "path="},
		{"/files/*path", "/files", miss},
		{"/files/*path(.+)", "/files/", miss},
		{"/*dir/edit", "/a/edit/b/edit", "dir=a/edit/b"},
		{"/:id-*rest", "/1-2-3/4", "id=1 rest=2-3/4"},
		{"/*dir/edit", "/a%2Fedit", miss},
		{`/*img(.+\.png)`, "/a/b.png", "img=a/b.png"},
		{`/:"user id"/:_/:_/:"_"`, "/1/2/3/4", "user id=1 _=4"},
		{`/jobs\:run`, "/jobs:run", ""},
		{`/:id\:run`, "/7%3Arun", "id=7"},
		{"/:a/:b/:c/:d/:e/:f/:g/*h", "/1/2/3/4/5/6/%37/8/9", "a=1 b=2 c=3 d=4 e=5 f=6 g=7 h=8/9"},
	} {
		want := strings.TrimSpace(c.pattern + " " + c.want)
		if c.want == miss {
			want = notFound
		}
		assert.Equal(t, want, find(treeOf(t, nil, c.pattern), c.path), "%s on %s", c.pattern, c.path)
	}
}

func TestMalformedPatternNamesCauseAndPlace(t *testing.T) {
	for _, c := range []struct {
		pattern string
		offset  int
		reason  string
	}{
		{"", 0, "start with a slash"},
		{"users", 0, "start with a slash"},
		{"{/a}b", 4, "start with a slash"},
		{"/a/:", 3, "needs a name"},
		{"/12:30", 3, "needs a name"},
		{`/:""`, 2, "empty"},
		{`/:"a`, 2, "never closed"},
		{"/:a/:a", 4, "used twice"},
		{"/:a:b", 3, "put text between"},
		{"/:a{-}*b", 6, "put text between"},
		{"/a{/b", 2, "never closed"},
		{"/a}", 2, "closes no group"},
		{"/a?", 2, "only follow a parameter"},
		{"/a-:b?", 5, "whole segment"},
		{"/:a(", 3, "never closed"},
		{"/:a()", 3, "empty"},
		{"/:a(x**)", 3, "bad constraint"},
		{"/:a((?!x).+)", 3, "look ahead"},
		{"/:a(x^y)", 3, "only stand at the start"},
		{`/a\`, 2, "nothing to escape"},
		{"/a\xff", 2, "UTF-8"},
		{"/" + strings.Repeat("{a}", 40), 25, "more than 256 ways"},
		{"/" + strings.Repeat("{", 1<<20), 256, "more than 256 ways"},
	} {
		tree := router.New[int]()
		fault, ok := errors.AsType[*router.PatternError](tree.Add("GET", c.pattern, 0))
		require.True(t, ok, c.pattern)
		assert.Equal(t, c.offset, fault.Offset, fault.Reason)
		assert.Contains(t, fault.Reason, c.reason)
		assert.Empty(t, tree.Routes())
	}
}

func TestMostSpecificWins(t *testing.T) {
	// Each pattern matches the path, and wins once those above it are gone.
	ladder := []string{"/f/a1.json", "/f/a1.:x", "/f/a*x", "/f/:x.json", `/f/:x(a.*)`, "/f/:x", "/f/*x.json", "/f/*x(.+)", "/f/*x", "/:x/a1.json", "/*x"}
	for i, want := range ladder {
		patterns := slices.Clone(ladder[i:])
		for range 2 {
			got, err := treeOf(t, nil, patterns...).Find("GET", "/f/a1.json", nil)
			require.NoError(t, err)
			assert.Equal(t, want, got)
			slices.Reverse(patterns)
		}
	}
}

func TestBrokenEscapeIsAnErrorFoundOrNot(t *testing.T) {
	tree := treeOf(t, nil, "/a/:x", "/50%")
	require.NoError(t, tree.AddPrefix("GET", "/m", "mount"))
	for _, bad := range []string{"%", "%4", "%4g", "%g4", "%FF", "\xff", "%C3", "%C3%2F%A9", "%C3/%A9", "%C0%AF", "%ED%A0%80"} {
		for _, lead := range []string{"", "/50", "/a/", "/m/x/", "/none/"} {
			for pad := range 18 {
				path := lead + strings.Repeat("x", pad) + bad
				_, err := tree.Find("PUT", path, nil)
				require.ErrorIs(t, err, router.ErrBadEscape, path)
				_, _, err = tree.FindFrom("GET", path+"/"+strings.Repeat("y", pad), 0, nil)
				require.ErrorIs(t, err, router.ErrBadEscape, path)
			}
		}
	}
	var errs []error
	for _, err := range tree.All("GET", "/m/%", nil) {
		errs = append(errs, err)
	}
	assert.Equal(t, []error{router.ErrBadEscape}, errs)
}

func TestNoSpellingReachesAHandlerPastItsGuard(t *testing.T) {
	tree := router.New[string](router.WithIgnoreCase(), router.WithIgnoreTrailingSlash())
	require.NoError(t, tree.AddPrefix(router.AnyMethod, "/users/:who(admin|root)", "guard"))
	require.NoError(t, tree.Add("GET", "/users/admin/keys", "handler"))
	for path, reaches := range map[string]bool{
		"/users/admin/keys": true, "/USERS/Admin/keys/": true, "/users/%61dmin/keys": true, "/users/%41DMIN/%6beys": true,
		"/users/%2561dmin/keys": false, "/users//admin/keys": false, "//users/admin/keys": false,
		"/users/x/../admin/keys": false, "/users%2Fadmin/keys": false, "/users/admin%2Fkeys": false,
	} {
		var want, got []string
		if reaches {
			want = []string{"guard", "handler"}
		}
		for v, err := range tree.All("GET", path, nil) {
			require.NoError(t, err)
			got = append(got, v)
		}
		assert.Equal(t, want, got, path)
	}
}

func TestConflict(t *testing.T) {
	for _, c := range []struct{ first, second, path string }{
		{"/a", "/a", "/a"},
		{"/a b/:x", "/a b/:y", "/a%20b/x"},
		{"/a", "/a/:x?", "/a"},
		{`/:x(\d{3})`, `/:y(^[0-9]{3}$)`, "/111"},
		{"/f/*x", "/f/*y(.*)", "/f/x"},
	} {
		tree := treeOf(t, nil, "/other", c.first)
		assert.Equal(t, &router.ConflictError{Method: "GET", Pattern: c.second, Rival: c.first, RivalIndex: 1, Path: c.path},
			tree.Add("GET", c.second, ""))
		assert.NoError(t, tree.Add("POST", c.second, ""))
	}

	tree := treeOf(t, nil, "/a")
	require.Error(t, tree.Add("GET", "/a/:x?", ""))
	assert.Equal(t, notFound, find(tree, "/a/1"), "no part of a refused route stays")
	assert.Len(t, tree.Routes(), 1)
}

func TestMethods(t *testing.T) {
	var tree router.Tree[string]
	for _, method := range []string{router.AnyMethod, "GET", "PURGE", "M-SEARCH"} {
		require.NoError(t, tree.Add(method, "/a", method))
	}
	for method, want := range map[string]string{"GET": "GET", "PURGE": "PURGE", "M-SEARCH": "M-SEARCH", "get": "*", "HEAD": "*", "": "*"} {
		got, err := tree.Find(method, "/a", nil)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	assert.Equal(t, []string{"*", "GET", "M-SEARCH", "PURGE"}, tree.Allowed("/a"))
	assert.Empty(t, tree.Allowed("/b"))
	for _, method := range []string{"", "GET ", "/a"} {
		assert.ErrorContains(t, tree.Add(method, "/b", ""), "not an HTTP token")
	}
}

func TestFindFromStepsThroughManyDuplicates(t *testing.T) {
	tree := router.New[int](router.WithDuplicates())
	for i := range 100 {
		require.NoError(t, tree.Add("GET", fmt.Sprint("/:p", i), i))
	}
	var p router.Params
	for from := -1; from < 100; from++ {
		_, index, err := tree.FindFrom("GET", "/x", from, &p)
		require.NoError(t, err)
		require.Equal(t, max(from, 0), index)
		require.Equal(t, []string{fmt.Sprintf("p%d=x", index)}, pairs(&p))
	}
	_, index, err := tree.FindFrom("GET", "/x", int(^uint(0)>>1), &p)
	assert.ErrorIs(t, err, router.ErrNotFound)
	assert.Equal(t, -1, index)
}

func TestLimitCountsDecodedBytesOfParametersOnly(t *testing.T) {
	tree := treeOf(t, []router.Option{router.WithMaxParamBytes(3)}, "/p/:x", "/s/:x-:y", "/w/*x")
	assert.Equal(t, "/p/:x x=abc", find(tree, "/p/%61%62%63"))
	assert.Equal(t, "/w/*x x=abcd", find(tree, "/w/abcd"))
	assert.Equal(t, router.ErrParamTooLong.Error(), find(tree, "/p/abcd"))
	assert.Equal(t, router.ErrParamTooLong.Error(), find(tree, "/s/a-abcd"))
	assert.Equal(t, notFound, find(tree, "/p/abcd/x"))
	assert.Equal(t, []string{"GET"}, tree.Allowed("/p/abcd"))
}

func TestParamsAreSmallAndCopiesIndependent(t *testing.T) {
	assert.LessOrEqual(t, int(unsafe.Sizeof(router.Params{})), 80)
	tree := treeOf(t, nil, "/:a/:b/:c/:d/:e/:f/:g")
	var p router.Params
	_, err := tree.Find("GET", "/1/2/3/4/5/6/%37", &p)
	require.NoError(t, err)
	kept := p
	_, err = tree.Find("GET", "/aa/bb/cc/dd/ee/ff/%67g", &p)
	require.NoError(t, err)
	assert.Equal(t, []string{"1", "7", "gg"}, []string{kept.Get("a"), kept.Get("g"), p.Get("g")})

	_, err = tree.Find("GET", "/x", &p)
	require.ErrorIs(t, err, router.ErrNotFound)
	_, ok := p.Lookup("a")
	assert.False(t, ok)
	assert.Empty(t, p.Rest())
}

func TestLookupsDoNotAllocate(t *testing.T) {
	routes := shopRoutes(t, 1)
	tree := fill(t, router.New[int](), routes)
	require.NoError(t, tree.AddPrefix(router.AnyMethod, "/", 0))
	require.NoError(t, tree.Add("GET", "/:a/:b/:c/:d/:e/*f", 0))
	routes = append(routes, shopRoute{"GET", "", "/1/2/3/4/5/6/7"})
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		for _, r := range routes {
			var p router.Params
			_, _ = tree.Find(r.method, r.path, &p)
			_ = p.Get("shop")
			_, _, _ = tree.FindFrom(r.method, r.path, 0, &p)
			_, _ = tree.Find(r.method, r.path, nil)
		}
	}))
}

func TestHostilePathsAreRefusedWithoutEndlessBacktracking(t *testing.T) {
	// At this size a plain backtracker would outlast the timeout of the test.
	for _, c := range hostileCases {
		assert.Equal(t, notFound, find(treeOf(t, nil, c.pattern), "/"+strings.Repeat(c.unit, 60_000)), c.name)
	}
}

func TestConcurrentLookups(t *testing.T) {
	tree := treeOf(t, nil, "/:a-:b/*c/end")
	var wg sync.WaitGroup
	for g := range 8 {
		wg.Go(func() {
			for i := range 200 {
				assert.Equal(t, fmt.Sprintf("/:a-:b/*c/end a=%d b=%d c=x y", g, i), find(tree, fmt.Sprintf("/%d-%d/x%%20y/end", g, i)))
			}
		})
	}
	wg.Wait()
}
