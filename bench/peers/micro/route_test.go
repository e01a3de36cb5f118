package micro

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/julienschmidt/httprouter"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/examples/model"
)

// shopRoute is a route with a path that reaches it.
type shopRoute struct{ method, pattern, path string }

// shopRoutes returns copies of shop-api.txt, which differ in their first segment and not in length.
func shopRoutes(copies int) []shopRoute {
	values := []string{"42", "8f3a9c21", "1048576", "acme-supplies"}
	var routes []shopRoute
	for version := 1; version <= copies; version++ {
		for i, route := range model.ShopTable() {
			pattern := route.Pattern
			if rest, ok := strings.CutPrefix(pattern, "/v1/"); ok {
				pattern = fmt.Sprintf("/v%x/%s", version, rest)
			} else if version > 1 {
				pattern = fmt.Sprintf("/%x%s", version, pattern[2:])
			}
			segments := strings.Split(pattern, "/")
			for j, segment := range segments {
				if strings.HasPrefix(segment, ":") {
					segments[j] = values[(i+j)%len(values)]
				}
			}
			routes = append(routes, shopRoute{route.Method, pattern, strings.Join(segments, "/")})
		}
	}
	return routes
}

// A finder returns the index of the route that a request reaches, or -1.
type finder func(method, path string) int

var routers = []struct {
	name  string
	build func(testing.TB, []shopRoute) finder
}{
	{"lamina", func(t testing.TB, routes []shopRoute) finder {
		tree := router.New[int]()
		for i, r := range routes {
			require.NoError(t, tree.Add(r.method, r.pattern, i))
		}
		var params router.Params
		return func(method, path string) int {
			index, err := tree.Find(method, path, &params)
			if err != nil {
				return -1
			}
			return index
		}
	}},
	{"httprouter", func(_ testing.TB, routes []shopRoute) finder {
		tree, reached := httprouter.New(), 0
		for i, r := range routes {
			tree.Handle(r.method, r.pattern, func(http.ResponseWriter, *http.Request, httprouter.Params) { reached = i })
		}
		return func(method, path string) int {
			handle, params, _ := tree.Lookup(method, path)
			if handle == nil {
				return -1
			}
			handle(nil, nil, params)
			return reached
		}
	}},
	// Gin exports no lookup, so this is its whole dispatch to an empty handler.
	{"gin", func(_ testing.TB, routes []shopRoute) finder {
		gin.SetMode(gin.ReleaseMode)
		engine, reached := gin.New(), 0
		for i, r := range routes {
			engine.Handle(r.method, r.pattern, func(*gin.Context) { reached = i })
		}
		request, writer := &http.Request{URL: &url.URL{}}, discard{}
		return func(method, path string) int {
			request.Method, request.URL.Path, reached = method, path, -1
			engine.ServeHTTP(writer, request)
			return reached
		}
	}},
}

type discard http.Header

func (d discard) Header() http.Header       { return http.Header(d) }
func (discard) Write(p []byte) (int, error) { return len(p), nil }
func (discard) WriteHeader(int)             {}

func TestRoutersAgree(t *testing.T) {
	routes := shopRoutes(10)
	for _, contender := range routers {
		find := contender.build(t, routes)
		for i, r := range routes {
			require.Equal(t, i, find(r.method, r.path), "%s: %v", contender.name, r)
		}
		require.Equal(t, -1, find(http.MethodGet, "/v1/nothing/here"), contender.name)
	}
}

// BenchmarkFind times one lookup, going round the whole table.
func BenchmarkFind(b *testing.B) {
	for _, copies := range []int{1, 10} {
		routes := shopRoutes(copies)
		for _, contender := range routers {
			b.Run(fmt.Sprintf("routes=%d/with=%s", len(routes), contender.name), func(b *testing.B) {
				find := contender.build(b, routes)
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					if i == len(routes) {
						i = 0
					}
					if r := &routes[i]; find(r.method, r.path) != i {
						b.Fatal("missed", *r)
					}
				}
			})
		}
	}
}
