package router_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/julienschmidt/httprouter"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/router"
)

// A shopRoute is a line of the shop's table, with a path that reaches it.
type shopRoute struct{ method, pattern, path string }

// shopRoutes returns the table in that many copies, each under its own first segments.
func shopRoutes(t testing.TB, copies int) []shopRoute {
	text, err := os.ReadFile("testdata/shop-api.txt")
	require.NoError(t, err)
	values := []string{"42", "8f3a9c21", "1048576", "acme-supplies"}
	var routes []shopRoute
	for c := range copies {
		for line := range strings.Lines(string(text)) {
			method, pattern, _ := strings.Cut(strings.TrimSpace(line), " ")
			if rest, ok := strings.CutPrefix(pattern, "/v1"); ok {
				pattern = fmt.Sprint("/v", c+1, rest)
			} else if c > 0 {
				pattern += fmt.Sprint(c)
			}
			segments := strings.Split(pattern, "/")
			for i, segment := range segments {
				if strings.HasPrefix(segment, ":") {
					segments[i] = values[(len(routes)+i)%len(values)]
				}
			}
			routes = append(routes, shopRoute{method, pattern, strings.Join(segments, "/")})
		}
	}
	return routes
}

func fill(t testing.TB, tree *router.Tree[int], routes []shopRoute) *router.Tree[int] {
	for i, r := range routes {
		if err := tree.Add(r.method, r.pattern, i); err != nil {
			t.Fatal(err)
		}
	}
	return tree
}

// cycle times one lookup, going round the table.
func cycle(b *testing.B, routes []shopRoute, found func(i int, r *shopRoute) bool) {
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if i == len(routes) {
			i = 0
		}
		if !found(i, &routes[i]) {
			b.Fatal("missed", routes[i])
		}
	}
}

func BenchmarkShop(b *testing.B) {
	for _, copies := range []int{1, 10} {
		routes := shopRoutes(b, copies)
		var p router.Params
		b.Run(fmt.Sprintf("routes=%d/Find", len(routes)), func(b *testing.B) {
			tree := fill(b, router.New[int](), routes)
			cycle(b, routes, func(i int, r *shopRoute) bool {
				v, err := tree.Find(r.method, r.path, &p)
				return err == nil && v == i
			})
		})
		b.Run(fmt.Sprintf("routes=%d/FindFrom", len(routes)), func(b *testing.B) {
			// As under Express: loose rules, and a middleware that has already run.
			tree := router.New[int](router.WithIgnoreCase(), router.WithIgnoreTrailingSlash(), router.WithDuplicates())
			require.NoError(b, tree.AddPrefix(router.AnyMethod, "/", -1))
			fill(b, tree, routes)
			cycle(b, routes, func(i int, r *shopRoute) bool {
				v, _, err := tree.FindFrom(r.method, r.path, 1, &p)
				return err == nil && v == i
			})
		})
		b.Run(fmt.Sprintf("routes=%d/FindFromBeforeFallback", len(routes)), func(b *testing.B) {
			// A later middleware, such as an error handler, matches too and must be weighed.
			tree := fill(b, router.New[int](router.WithDuplicates()), routes)
			require.NoError(b, tree.AddPrefix(router.AnyMethod, "/", -1))
			cycle(b, routes, func(i int, r *shopRoute) bool {
				v, _, err := tree.FindFrom(r.method, r.path, 0, &p)
				return err == nil && v == i
			})
		})
		b.Run(fmt.Sprintf("routes=%d/httprouter", len(routes)), func(b *testing.B) {
			peer := httprouter.New()
			for _, r := range routes {
				peer.Handle(r.method, r.pattern, func(http.ResponseWriter, *http.Request, httprouter.Params) {})
			}
			cycle(b, routes, func(_ int, r *shopRoute) bool {
				handle, _, _ := peer.Lookup(r.method, r.path)
				return handle != nil
			})
		})
	}
}

func BenchmarkKinds(b *testing.B) {
	for _, c := range []struct{ name, pattern, path string }{
		{"static", "/json", "/json"},
		{"param", "/users/:id", "/users/42"},
		{"escaped", "/users/:id", "/users/Zo%C3%AB"},
		{"constraint", `/users/:id(\d+)`, "/users/1048576"},
		{"in-segment", "/near/:lat-:lng", "/near/52.52-13.40"},
		{"wildcard", "/files/*path", "/files/css/site/main.css"},
		{"mid-wildcard", "/files/*path/edit", "/files/css/site/main.css/edit"},
	} {
		b.Run(c.name, func(b *testing.B) {
			routes := []shopRoute{{"GET", c.pattern, c.path}}
			tree := fill(b, router.New[int](), routes)
			var p router.Params
			cycle(b, routes, func(_ int, r *shopRoute) bool {
				_, err := tree.Find(r.method, r.path, &p)
				return err == nil
			})
		})
	}
}

// BenchmarkHostile shows linear time: the bytes per second hold at ten times the size.
func BenchmarkHostile(b *testing.B) {
	for _, c := range hostileCases {
		for _, repeats := range []int{500, 5000} {
			b.Run(fmt.Sprintf("%s/repeats=%d", c.name, repeats), func(b *testing.B) {
				routes := []shopRoute{{"GET", c.pattern, "/" + strings.Repeat(c.unit, repeats)}}
				tree := fill(b, router.New[int](), routes)
				b.SetBytes(int64(len(routes[0].path)))
				cycle(b, routes, func(_ int, r *shopRoute) bool {
					_, err := tree.Find(r.method, r.path, nil)
					return err != nil
				})
			})
		}
	}
}

// hostileCases would take a plain backtracker polynomial or exponential time to refuse.
var hostileCases = []struct{ name, pattern, unit string }{
	{"in-segment", `/:a-:b(.+)-:c(.+)-:d(\d+)`, "a-"},
	{"wildcards", `/*a/x/*b/x/*c/x/:d(\d+)`, "x/"},
	{"constraint", `/:a((a+)+b)`, "a"},
	{"escapes", `/*a-*b-:c(\d+)`, "%2D"},
}

func BenchmarkAdd1000(b *testing.B) {
	routes := shopRoutes(b, 6)[:1000]
	b.ReportAllocs()
	for b.Loop() {
		fill(b, router.New[int](), routes)
	}
}
