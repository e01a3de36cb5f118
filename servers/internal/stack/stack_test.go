package stack_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/servers/internal/stack"
)

func TestStepsThroughWhatAScanOfAllLayersFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	paths := []string{"/a", "/a/b", "/b"}
	for range 500 {
		s := stack.New[int]()
		method, path := []string{"GET", "HEAD", "PUT"}[random.IntN(3)], paths[random.IntN(len(paths))]
		var want, got []int
		for i := range random.IntN(10) {
			pattern, matches := paths[random.IntN(len(paths))], true
			switch random.IntN(3) {
			case 0:
				s.AddEverywhere(&i)
			case 1:
				require.NoError(t, s.Add([]string{"GET", "HEAD"}, pattern, &i))
				matches = method != "PUT" && path == pattern
			case 2:
				require.NoError(t, s.AddPrefix([]string{router.AnyMethod}, pattern, &i))
				matches = strings.HasPrefix(path, pattern)
			}
			if matches {
				want = append(want, i)
			}
		}
		for position := 0; !s.Exhausted(position); {
			layer, next, err := s.Next(method, path, position, new(router.Params))
			require.NoError(t, err)
			if position = next; layer != nil {
				got = append(got, *layer)
			}
		}
		require.Equal(t, want, got)
	}
}
