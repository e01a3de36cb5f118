package router_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/julienschmidt/httprouter"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/router"
)

func pairs(p *router.Params) (list []string) {
	for name, value := range p.All() {
		list = append(list, name+"="+value)
	}
	return list
}

func add(tree *router.Tree[int], r oracleRoute, v int) error {
	if r.prefix {
		return tree.AddPrefix(r.method, r.pattern, v)
	}
	return tree.Add(r.method, r.pattern, v)
}

func TestAgreesWithBruteForce(t *testing.T) {
	matched := 0
	for seed := range uint64(900) {
		matched += checkTable(t, seed)
	}
	require.Greater(t, matched, 10000, "the generator must reach its routes")
}

func FuzzAgreesWithBruteForce(f *testing.F) {
	f.Add(uint64(1) << 40)
	f.Fuzz(func(t *testing.T, seed uint64) { checkTable(t, seed) })
}

// checkTable compares every query with the oracle, and returns the number of matches.
func checkTable(t *testing.T, seed uint64) (matched int) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	r := rules{g.IntN(2) == 0, g.IntN(2) == 0, g.IntN(4) == 0}
	tree := router.New[int](append(r.options(), router.WithDuplicates())...)
	var routes []oracleRoute
	depth := pick(g, 2, 3, 3, 4)
	for i := range 1 + g.IntN(14) {
		route := g.route(depth)
		if seed%8 == 0 { // past the values that a Params holds itself
			route.pattern = "/:p/:q/:r/:s/:t" + route.pattern + "/a"
			for k, v := range route.variants {
				if len(v) == 1 && v[0].text == "/" && strings.HasSuffix(route.pattern, "}/a") {
					route = oracleRoute{"GET", "/", false, [][]atom{{{text: "/"}}}}
					break
				}
				route.variants[k] = slices.Concat(fiveParams, v, []atom{{text: "/a"}})
			}
		}
		routes = append(routes, route)
		require.NoError(t, add(tree, route, i))
	}

	var p router.Params
	for range 30 {
		method, raw := pick(g, "GET", "GET", "GET", "PURGE", "PUT"), g.path(routes)
		expect := func(ok bool, what string, detail ...any) {
			if !ok {
				t.Fatalf("seed %d, %+v, %s %q: %s %#v, got %q rest %q\n%s", seed, r, method, raw, what, detail, pairs(&p), p.Rest(), tree)
			}
		}
		found, findErr := tree.Find(method, raw, &p)
		foundParams := pairs(&p)
		decoded, ok := decodeSegments(raw)
		if !ok {
			_, _, err := tree.FindFrom(method, raw, g.IntN(20), &p)
			expect(errors.Is(findErr, router.ErrBadEscape) && errors.Is(err, router.ErrBadEscape), "bad escape", findErr, err)
			continue
		}

		from := 0
		var allowed, rivals, winners []string
		for i, route := range routes {
			want, ok := r.match(route, decoded)
			if ok && (route.method != "*" || !route.prefix) {
				allowed = append(allowed, route.method)
			}
			if !ok || route.method != method && route.method != "*" {
				continue
			}
			matched++
			v, index, err := tree.FindFrom(method, raw, from+g.IntN(i-from+1), &p)
			expect(err == nil && v == i && index == i, "next match", i, index, err)
			rest, _ := url.PathUnescape(p.Rest())
			expect(slices.Equal(want.params, pairs(&p)) && rest == want.rest && strings.HasSuffix(raw, p.Rest()), "values", i, want)
			from = i + 1
			for _, atoms := range route.variants {
				if m, ok := r.matchVariant(atoms, route.prefix, decoded); ok {
					rivals = append(rivals, m.kinds(route.prefix))
					if i == found && slices.Equal(m.params, foundParams) {
						winners = append(winners, m.kinds(route.prefix))
					}
				}
			}
		}
		_, _, err := tree.FindFrom(method, raw, from, &p)
		expect(errors.Is(err, router.ErrNotFound) && pairs(&p) == nil, "no further match", from, err)
		slices.Sort(allowed)
		expect(slices.Equal(slices.Compact(allowed), tree.Allowed(raw)), "allowed", allowed)
		if len(rivals) == 0 {
			expect(errors.Is(findErr, router.ErrNotFound), "not found", found)
			continue
		}
		unbeaten := func(w string) bool {
			return !slices.ContainsFunc(rivals, func(rival string) bool { return clearlyBeats(rival, w) })
		}
		expect(findErr == nil && slices.ContainsFunc(winners, unbeaten), "most specific", found, foundParams, winners, rivals)
	}
	return matched
}

var fiveParams = []atom{
	{text: "/"}, {":", "p", ""}, {text: "/"}, {":", "q", ""}, {text: "/"}, {":", "r", ""},
	{text: "/"}, {":", "s", ""}, {text: "/"}, {":", "t", ""},
}

func TestFindIgnoresOrderOfRegistrationAndConflictsShowASharedPath(t *testing.T) {
	conflicts := 0
	for seed := range uint64(600) {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 2))}
		r := rules{g.IntN(2) == 0, g.IntN(2) == 0, g.IntN(4) == 0}
		tree, shuffled := router.New[int](r.options()...), router.New[int](r.options()...)
		var routes []oracleRoute
		for range 20 {
			route := g.route(3)
			err := add(tree, route, len(routes))
			if err == nil {
				routes = append(routes, route)
				continue
			}
			conflict, ok := errors.AsType[*router.ConflictError](err)
			require.True(t, ok, err)
			conflicts++
			decoded, _ := decodeSegments(conflict.Path)
			_, mine := r.match(route, decoded)
			_, theirs := r.match(routes[conflict.RivalIndex], decoded)
			require.True(t, mine && theirs, "%+v: %v", r, err)
		}
		for _, i := range g.Perm(len(routes)) {
			require.NoError(t, add(shuffled, routes[i], i))
		}
		for range 30 {
			var p, q router.Params
			path := g.path(routes)
			want, wantErr := tree.Find("GET", path, &p)
			got, err := shuffled.Find("GET", path, &q)
			if got != want || !errors.Is(err, wantErr) || !slices.Equal(pairs(&p), pairs(&q)) {
				t.Fatalf("seed %d, %q: route %d, or %d once shuffled\n%s", seed, path, want, got, tree)
			}
		}
	}
	require.Greater(t, conflicts, 100)
}

// peerOf returns nil for a table that httprouter refuses.
func peerOf(routes []shopRoute, reached *int) (peer *httprouter.Router) {
	defer func() {
		if recover() != nil {
			peer = nil
		}
	}()
	peer = httprouter.New()
	for i, r := range routes {
		peer.Handle(r.method, r.pattern, func(http.ResponseWriter, *http.Request, httprouter.Params) { *reached = i })
	}
	return peer
}

func TestAgreesWithHTTPRouter(t *testing.T) {
	g := &generator{Rand: rand.New(rand.NewPCG(3, 3))}
	tables := [][]shopRoute{shopRoutes(t, 2)}
	for range 2000 {
		var routes []shopRoute
		for range 1 + g.IntN(5) {
			r := shopRoute{method: pick(g, "GET", "POST")}
			for depth := range 1 + g.IntN(4) {
				r.pattern += pick(g, "/a", "/b", "/ab", "/organizations", fmt.Sprint("/:p", depth), fmt.Sprint("/v:p", depth))
			}
			r.pattern += pick(g, "", "", "", "/", "/*rest")
			r.path = strings.NewReplacer(":p", "", "*rest", pick(g, "", "x", "x/y/")).Replace(r.pattern)
			routes = append(routes, r)
		}
		tables = append(tables, routes)
	}

	accepted := 0
	for _, routes := range tables {
		var reached int
		peer := peerOf(routes, &reached)
		if peer == nil {
			continue
		}
		accepted++
		tree := fill(t, router.New[int](), routes)
		for _, r := range routes {
			for _, path := range []string{r.path, r.path + "x", r.path + "/x", r.path[:1+g.IntN(len(r.path))]} {
				var p router.Params
				v, err := tree.Find(r.method, path, &p)
				handle, params, _ := peer.Lookup(r.method, path)
				require.Equal(t, handle != nil, err == nil, "%s %s\n%s", r.method, path, tree)
				if handle == nil {
					continue
				}
				handle(nil, nil, nil)
				var want []string
				for _, param := range params {
					// httprouter counts the slash before a wildcard into its value.
					want = append(want, param.Key+"="+strings.TrimPrefix(param.Value, "/"))
				}
				require.Equal(t, reached, v)
				require.Equal(t, want, pairs(&p))
			}
		}
	}
	require.Greater(t, accepted, 500)
}

func FuzzAnyPatternAndPath(f *testing.F) {
	f.Add(`/a/:b(\d+){.:c}/*d`, "/a/1.x/y%2Fz", uint8(0))
	f.Add(`/*a(.+)/:"b c"?`, "/%C3%A9//", uint8(7))
	f.Add(`{/:a-:b}`, "", uint8(4))
	f.Fuzz(func(t *testing.T, pattern, path string, flags uint8) {
		tree := router.New[int](rules{flags&1 != 0, flags&2 != 0, flags&4 != 0}.options()...)
		if err := tree.Add("GET", pattern, 0); err != nil {
			fault, ok := errors.AsType[*router.PatternError](err)
			require.True(t, ok && fault.Offset <= len(pattern), err)
			return
		}
		require.Error(t, tree.Add("GET", pattern, 1))
		require.NoError(t, tree.AddPrefix("PUT", pattern, 1))

		var p router.Params
		_, err := tree.Find("GET", path, &p)
		names, _ := router.ParamNames(pattern)
		for name := range p.All() {
			require.Contains(t, names, name)
		}
		_, wellFormed := decodeSegments(path)
		require.Equal(t, wellFormed, !errors.Is(err, router.ErrBadEscape))
		_, _, orderedErr := tree.FindFrom("GET", path, 0, &p)
		require.Equal(t, err, orderedErr)
		if _, guardErr := tree.Find("PUT", path, &p); err == nil {
			require.NoError(t, guardErr, "a prefix must match wherever the same pattern does")
			require.True(t, p.Rest() == "" || p.Rest()[0] == '/')
		}
	})
}
