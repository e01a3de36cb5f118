package nest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/web"
)

// wholeSegment matches a segment that is one parameter and nothing else.
var wholeSegment = regexp.MustCompile(`^:\w+[{}]*$`)

// refuseEmptyParams answers 404 where a parameter has matched no text. Fastify's
// router lets "/cats/:id" match "/cats/", and Nest takes that back so that its
// platforms agree. A wildcard may be empty, and an optional parameter absent.
func refuseEmptyParams(pattern string, h web.Handler) web.Handler {
	if !strings.Contains(pattern, ":") {
		return h
	}
	// The errors of a pattern have been reported by New.
	names, _ := router.ParamNames(pattern)
	strict := sync.OnceValue(func() *router.Tree[struct{}] {
		tree := router.New[struct{}](router.WithIgnoreCase(), router.WithIgnoreTrailingSlash())
		_ = tree.Add(router.AnyMethod, pattern, struct{}{})
		return tree
	})
	mayBeEmpty := func(x *web.Exchange, name string) bool {
		var params router.Params
		_, err := strict().Find(x.Method(), x.Path(), &params)
		return err == nil && params.Get(name) == ""
	}
	sharesSegment := slices.ContainsFunc(strings.Split(pattern, "/"), func(segment string) bool {
		return strings.Contains(segment, ":") && !wholeSegment.MatchString(segment)
	})
	return web.HandlerFunc(func(x *web.Exchange) error {
		if path := x.Path(); sharesSegment || strings.HasSuffix(path, "/") || strings.Contains(path, "//") {
			for _, name := range names {
				if x.Param(name) == "" && !mayBeEmpty(x, name) {
					return noRoute(x)
				}
			}
		}
		return h.Serve(x)
	})
}
