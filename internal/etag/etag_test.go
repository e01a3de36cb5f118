package etag

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWeakEqualsTheTagOfExpress(t *testing.T) {
	require.Equal(t, `W/"11-IkjuL6CqqtmReFMfkkvwC0sKj04"`, Weak([]byte(`{"hello":"world"}`)))
}

func TestMatchesComparesWeakly(t *testing.T) {
	require.True(t, Matches(`"x", W/"a"`, `"a"`))
	require.True(t, Matches(`"a"`, `W/"a"`))
	require.True(t, Matches(`*`, `"a"`))
	require.False(t, Matches(`"ab"`, `"a"`))
	require.False(t, Matches(``, ``))
}
