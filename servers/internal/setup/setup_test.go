package setup

import (
	"fmt"
	"io"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAMistakeNamesTheCallersLine(t *testing.T) {
	var mistakes Errors
	require.NoError(t, mistakes.Err())
	_, file, line, _ := runtime.Caller(0)
	mistakes.Addf(Here(), "bad route: %w", io.EOF)
	require.EqualError(t, mistakes.Err(), fmt.Sprintf("%s:%d: bad route: EOF", file, line+1))
	require.ErrorIs(t, mistakes.Err(), io.EOF)
}

func TestAChangeAfterBuildNamesBothPlaces(t *testing.T) {
	var mistakes Errors
	require.False(t, mistakes.Frozen("Get"))
	_, file, line, _ := runtime.Caller(0)
	mistakes.Freeze()
	require.True(t, mistakes.Frozen("Get"))
	require.ErrorContains(t, mistakes.Err(), fmt.Sprintf("%s:%d: Get comes after the app was built at %s:%d", file, line+2, file, line+1))
}
