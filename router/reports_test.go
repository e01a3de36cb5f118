package router_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/router"
)

// Each test here rules out a fault that users reported against another router.

func TestParameterMatchesTheStartOfAStaticSibling(t *testing.T) {
	assert.Equal(t, "/:slug slug=a", find(treeOf(t, nil, "/:slug", "/about"), "/a"))
	assert.Equal(t, "/:slug slug=a", find(treeOf(t, nil, "/about", "/:slug"), "/a"))
}

func TestParameterMatchesAfterStaticSiblingsShareItsFirstLetter(t *testing.T) {
	assert.Equal(t, "/p/:id id=nova", find(treeOf(t, nil, "/p/:id", "/p/new", "/p/next"), "/p/nova"))
}

func TestStaticAndParameterBothRegisterAndStaticWins(t *testing.T) {
	tree := treeOf(t, nil, "/team/:id", "/team/me")
	assert.Equal(t, "/team/me", find(tree, "/team/me"))
	assert.Equal(t, "/team/:id id=mel", find(tree, "/team/mel"))
}

func TestEachRouteHasItsOwnNames(t *testing.T) {
	tree := treeOf(t, nil, "/org/:id", "/org/:orgId/repos")
	assert.Equal(t, "/org/:id id=1", find(tree, "/org/1"))
	assert.Equal(t, "/org/:orgId/repos orgId=1", find(tree, "/org/1/repos"))
}

func TestEscapedSlashStaysInItsParameter(t *testing.T) {
	assert.Equal(t, "/pkg/:name/meta name=a/b", find(treeOf(t, nil, "/pkg/:name/meta"), "/pkg/a%2Fb/meta"))
}

func TestStaticMatchSeesNoNameOfItsSibling(t *testing.T) {
	var p router.Params
	var seen [][]string
	for _, err := range treeOf(t, nil, "/tag/all", "/tag/:name").All("GET", "/tag/all", &p) {
		require.NoError(t, err)
		seen = append(seen, pairs(&p))
	}
	assert.Equal(t, [][]string{nil, {"name=all"}}, seen)
}

func TestConstraintDoesNotStopAnOptionalTailFromBeingEmpty(t *testing.T) {
	assert.Equal(t, "/:y([0-9]+){/*_} y=2024", find(treeOf(t, nil, "/:y([0-9]+){/*_}"), "/2024"))
}

func TestGroupInAConstraintDoesNotShiftLaterParameters(t *testing.T) {
	assert.Equal(t, "/:fmt((csv|tsv))/:id fmt=tsv id=4", find(treeOf(t, nil, "/:fmt((csv|tsv))/:id"), "/tsv/4"))
}

func TestPrefixEndsAtASegmentBoundary(t *testing.T) {
	tree := router.New[string]()
	require.NoError(t, tree.AddPrefix(router.AnyMethod, "/admin", "guard"))
	assert.Equal(t, notFound, find(tree, "/administrator"))
	assert.Equal(t, "guard", find(tree, "/admin/x"))
}

func TestKeptParameterSurvivesTheNextLookup(t *testing.T) {
	tree := treeOf(t, nil, "/k/:v")
	var p router.Params
	var kept []string
	for _, path := range []string{"/k/aaa", "/k/%62bb", "/k/%63cc"} {
		_, err := tree.Find("GET", path, &p)
		require.NoError(t, err)
		kept = append(kept, p.Get("v"))
	}
	assert.Equal(t, []string{"aaa", "bbb", "ccc"}, kept)
}

func TestLongParameterMatchesOrIsTooLongButIsNeverNotFound(t *testing.T) {
	token := strings.Repeat("t", 150)
	assert.Equal(t, "/:t t="+token, find(treeOf(t, nil, "/:t"), "/"+token))
	assert.Equal(t, router.ErrParamTooLong.Error(), find(treeOf(t, []router.Option{router.WithMaxParamBytes(100)}, "/:t"), "/"+token))
}

func TestLonePercentSignIsABadEscape(t *testing.T) {
	assert.Equal(t, router.ErrBadEscape.Error(), find(treeOf(t, nil, "/find/:q"), "/find/50%"))
}

func TestDotSegmentsNeverLeaveAPrefix(t *testing.T) {
	tree := treeOf(t, nil, "/secret")
	require.NoError(t, tree.AddPrefix("GET", "/public", "mount"))
	for _, rest := range []string{"/../secret", "/%2e%2e/secret", `/..\secret`, "/..%5Csecret", "/..%2Fsecret"} {
		var p router.Params
		v, err := tree.Find("GET", "/public"+rest, &p)
		require.NoError(t, err)
		assert.Equal(t, []string{"mount", rest}, []string{v, p.Rest()})
	}
}
