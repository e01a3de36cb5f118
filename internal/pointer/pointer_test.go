package pointer

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRoundTrip(t *testing.T) {
	names := []string{"a/b", "", "~1", "m~n", "é"}
	var written []byte
	for _, name := range names {
		written = Append(written, name)
	}
	assert.Equal(t, "/a~1b//~01/m~0n/é", string(written))
	assert.Equal(t, "~0~1", Escape("~/"))
	tokens, err := Split(string(written))
	assert.NoError(t, err)
	assert.Equal(t, names, tokens)
}

func TestSplitRefuses(t *testing.T) {
	for _, text := range []string{"a", "/~", "/~2", "/~~0"} {
		_, err := Split(text)
		assert.Error(t, err, text)
	}
}
