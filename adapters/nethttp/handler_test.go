package nethttp_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/adapters/nethttp"
	"github.com/lamina-http/lamina/web"
)

func adapt(f web.HandlerFunc) http.Handler {
	return nethttp.Handler(f, web.WithLogger(slog.New(slog.DiscardHandler)))
}

// call sends a request with a body of unknown length to h on a real server.
func call(t *testing.T, h http.Handler, target, body string) (*http.Response, string) {
	t.Helper()
	server := httptest.NewServer(h)
	defer server.Close()
	req, err := http.NewRequest("POST", server.URL, io.MultiReader(strings.NewReader(body)))
	require.NoError(t, err)
	req.URL.Opaque = target
	response, err := server.Client().Do(req)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response, string(text)
}

var showTarget = adapt(func(x *web.Exchange) error { return x.SendString(web.TypeText, x.Target()) })

func TestStripPrefixKeepsTheSpelling(t *testing.T) {
	for sent, want := range map[string]string{
		"/api/users?q=%zz": "/users?q=%zz", "/api/a%2Fb": "/a%2Fb", "/api/a%2Fb/é": "/a%2Fb/é", "/api/%61": "/%61",
		"/api/%2541": "/%2541", "/api": "/", "/api?q": "/?q",
	} {
		_, got := call(t, http.StripPrefix("/api", showTarget), sent, "")
		assert.Equal(t, want, got)
	}
	_, got := call(t, http.StripPrefix("/api/", showTarget), "/api/users", "")
	assert.Equal(t, "/users", got)
}

func TestRewrittenURLIsFollowed(t *testing.T) {
	_, got := call(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path, r.URL.RawQuery = "/new place", "b=2"
		showTarget.ServeHTTP(w, r)
	}), "/old?a=1", "")
	assert.Equal(t, "/new%20place?b=2", got)
}

func TestTimeoutHandler(t *testing.T) {
	release, finished := make(chan struct{}), make(chan error, 1)
	slow := adapt(func(x *web.Exchange) error {
		<-x.Context().Done()
		<-release
		_, _ = x.BodyBytes()
		x.OnEnd(func(web.Result) { finished <- x.Context().Err() })
		return x.SendString(web.TypeText, "too late")
	})
	response, body := call(t, http.TimeoutHandler(slow, 10*time.Millisecond, "busy"), "/", "body")
	assert.Equal(t, http.StatusServiceUnavailable, response.StatusCode)
	assert.Equal(t, "busy", body)
	close(release)
	assert.ErrorIs(t, <-finished, context.DeadlineExceeded)

	streaming := adapt(func(x *web.Exchange) error {
		return x.Stream(web.TypeText, func(_ context.Context, w web.StreamWriter) error {
			_, _ = io.WriteString(w, "buffered")
			return w.Flush()
		})
	})
	_, body = call(t, http.TimeoutHandler(streaming, time.Minute, ""), "/", "")
	assert.Equal(t, "buffered", body)
}

func TestMaxBytesHandler(t *testing.T) {
	h := http.MaxBytesHandler(adapt(func(x *web.Exchange) error { _, err := x.BodyBytes(); return err }), 4)
	response, _ := call(t, h, "/", "1234")
	assert.Equal(t, http.StatusOK, response.StatusCode)
	response, body := call(t, h, "/", "12345")
	assert.Equal(t, http.StatusRequestEntityTooLarge, response.StatusCode)
	assert.Contains(t, body, "4 bytes")
}

func TestOuterValuesAndHeaders(t *testing.T) {
	type key struct{}
	inner := adapt(func(x *web.Exchange) error {
		x.SetHeader("Cache-Control", "inner")
		x.SetHeader("Set-Cookie", "inner=1")
		return x.SendString(web.TypeText, fmt.Sprint(x.Context().Value(key{})))
	})
	response, body := call(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "outer")
		w.Header().Set("Set-Cookie", "outer=1")
		w.Header().Set("X-Outer", "1")
		inner.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), key{}, "trace")))
	}), "/", "")
	assert.Equal(t, "trace", body)
	assert.Equal(t, []string{"inner"}, response.Header["Cache-Control"])
	assert.Equal(t, []string{"outer=1", "inner=1"}, response.Header["Set-Cookie"])
	assert.Equal(t, "1", response.Header.Get("X-Outer"))
}

func TestRecorderAndHandMadeRequests(t *testing.T) {
	req, err := http.NewRequest("GET", "/a%2Fb?q=1", nil)
	require.NoError(t, err)
	recorder := httptest.NewRecorder()
	showTarget.ServeHTTP(recorder, req)
	assert.Equal(t, "/a%2Fb?q=1", recorder.Body.String())

	req, err = http.NewRequest("POST", "/", io.MultiReader(strings.NewReader("of unknown length")))
	require.NoError(t, err)
	recorder = httptest.NewRecorder()
	adapt(func(x *web.Exchange) error {
		return x.Stream(web.TypeText, func(_ context.Context, w web.StreamWriter) error {
			_, _ = io.Copy(w, x.Body())
			return io.ErrClosedPipe
		})
	}).ServeHTTP(recorder, req)
	assert.Equal(t, "of unknown length", recorder.Body.String())
}
