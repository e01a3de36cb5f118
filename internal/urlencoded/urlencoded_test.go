package urlencoded

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPairsKeepsWhatBrowsersKeep(t *testing.T) {
	var got [][2]string
	for name, value := range Pairs("a=1;b=2&&c&d=50%&e=%zz+%41%c3%A9&=x&f==") {
		got = append(got, [2]string{name, value})
	}
	require.Equal(t, [][2]string{{"a", "1;b=2"}, {"c", ""}, {"d", "50%"}, {"e", "%zz Aé"}, {"", "x"}, {"f", "="}}, got)
}

func FuzzUnescapeAgreesWithNetURL(f *testing.F) {
	for _, seed := range []string{"", "a+b", "%2f%2F", "%", "%4", "%41", "%g1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		require.Equal(t, text, Unescape(url.QueryEscape(text)))
		if want, err := url.QueryUnescape(text); err == nil {
			require.Equal(t, want, Unescape(text))
		}
	})
}
