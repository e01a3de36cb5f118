package stdreq_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lamina-http/lamina/adapters/internal/stdreq"
)

func TestTargetKeepsEverySpelling(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"/", "a", "4", "%2F", "%2f", "%25", "%41", "é", "%C3", ".", "+", "\"", ";"})
	rapid.Check(t, func(t *rapid.T) {
		target := "/" + strings.Join(rapid.SliceOf(pieces).Draw(t, "path"), "") + rapid.SampledFrom([]string{"", "?", "?a=%"}).Draw(t, "query")
		for _, sent := range []string{target, "/api" + target} {
			u, err := url.ParseRequestURI(sent)
			require.NoError(t, err)
			got := ""
			var h http.Handler = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = stdreq.Target(r) })
			http.StripPrefix(strings.TrimSuffix(sent, target), h).ServeHTTP(nil, &http.Request{URL: u, RequestURI: sent})
			require.Equal(t, target, got)
		}
	})
}

func TestHeaderAgreesWithNetHTTP(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[xX][a-zA-Z0-9_-]{0,80}`).Draw(t, "name")
		r := &http.Request{Header: http.Header{}}
		r.Header.Set(strings.ToUpper(name), "value")
		require.Equal(t, "value", stdreq.Header(r, name))
	})
}
