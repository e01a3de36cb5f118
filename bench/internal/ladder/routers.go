package ladder

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/julienschmidt/httprouter"

	"github.com/lamina-http/lamina/bench/internal/routes"
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/examples/model"
)

// routeTable returns the routes that the example apps register, in their order.
func routeTable(set model.RouteSet) []model.Route {
	table := model.Options{Routes: set}.ExtraRoutes()
	for _, route := range routes.All() {
		if route.Pattern == routes.Search {
			table = append(table, model.Route{Method: http.MethodGet, Pattern: "/__whoami"})
			if set == model.ThreeRoutes {
				break
			}
		}
		if !route.NeedsDatabase {
			table = append(table, model.Route{Method: route.Method, Pattern: route.Pattern})
		}
	}
	return table
}

// found checks that a look-up gave the route that is being measured.
func (w *workload) found(pattern string) error {
	if pattern != w.route.Pattern {
		return fmt.Errorf("the router found %q", pattern)
	}
	return nil
}

// tree is Lamina's router, set up and asked as a platform does it.
func (w *workload) tree(platform string, table []model.Route) part {
	return w.finding(fmt.Sprintf("%s's router of %d", platform, len(table)), func() (findFunc, error) {
		options := []router.Option{router.WithDuplicates()}
		switch platform {
		case expressPlatform:
			options = append(options, router.WithIgnoreCase(), router.WithIgnoreTrailingSlash())
		case fastifyPlatform:
			options = []router.Option{router.WithEmptyParams()}
		}
		tree, params := router.New[string](options...), new(router.Params)
		for _, route := range table {
			if err := tree.Add(route.Method, route.Pattern, route.Pattern); err != nil {
				return nil, err
			}
		}
		// A failed look-up gives no pattern, which found reports.
		if platform == fastifyPlatform {
			return func(method, path string) error {
				pattern, _ := tree.Find(method, path, params)
				return w.found(pattern)
			}, nil
		}
		return func(method, path string) error {
			pattern, _, _ := tree.FindFrom(method, path, 0, params)
			return w.found(pattern)
		}, nil
	})
}

func (w *workload) rivalRouters(table []model.Route) []peer {
	return []peer{
		{"httprouter", w.finding("httprouter", func() (findFunc, error) { return w.httprouter(table), nil })},
		{"linear scan", w.finding("linear scan", func() (findFunc, error) { return w.linearScan(table), nil })},
	}
}

func (w *workload) httprouter(table []model.Route) findFunc {
	tree, pattern := httprouter.New(), ""
	for _, route := range table {
		tree.Handle(route.Method, route.Pattern, func(http.ResponseWriter, *http.Request, httprouter.Params) { pattern = route.Pattern })
	}
	return func(method, path string) error {
		pattern = ""
		if handle, params, _ := tree.Lookup(method, path); handle != nil {
			handle(nil, nil, params)
		}
		return w.found(pattern)
	}
}

// linearScan tries each route in turn, as the original Express does, though
// without its regular expressions.
func (w *workload) linearScan(table []model.Route) findFunc {
	segments := make([][]string, len(table))
	for i, route := range table {
		segments[i] = strings.Split(route.Pattern, "/")[1:]
	}
	params := make([]string, 0, 8)
	return func(method, path string) error {
		for i := range table {
			if table[i].Method == method && matchSegments(segments[i], path, &params) {
				return w.found(table[i].Pattern)
			}
		}
		return w.found("")
	}
}

func matchSegments(segments []string, path string, params *[]string) bool {
	*params = (*params)[:0]
	for _, segment := range segments {
		if path == "" || path[0] != '/' {
			return false
		}
		path = path[1:]
		switch {
		case strings.HasPrefix(segment, "*"):
			*params = append(*params, path)
			return true
		case strings.HasPrefix(segment, ":"):
			value, _, _ := strings.Cut(path, "/")
			if value == "" {
				return false
			}
			*params, path = append(*params, value), path[len(value):]
		case strings.HasPrefix(path, segment):
			path = path[len(segment):]
		default:
			return false
		}
	}
	return path == ""
}
