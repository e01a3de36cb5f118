package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const post = "POST / HTTP/1.1\r\nHost: test\r\nContent-Length: 4\r\n\r\nping"

func wantPongs(body []byte) error {
	if strings.ReplaceAll(string(body), "pong", "") != "" {
		return errors.New("not a pong")
	}
	return nil
}

// start runs net/http, whose handler is told which request it has, from 1.
func start(t *testing.T, handle func(n int64, w http.ResponseWriter)) (*Client, *atomic.Int64) {
	count := new(atomic.Int64)
	server := &http.Server{ReadTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		assert.Equal(t, "ping", string(body))
		handle(count.Add(1), w)
	})}
	client := Start(t.Context(), func(_ context.Context, ln net.Listener) error { return server.Serve(ln) }, []byte(post), wantPongs)
	t.Cleanup(client.Wait)
	return client, count
}

func TestSendsExactlyWhatIsAskedFor(t *testing.T) {
	const pongs = 5000 // several writes for each reply
	client, count := start(t, func(n int64, w http.ResponseWriter) {
		w.Header().Set("Date", time.Unix(n*100_000, 0).UTC().Format(http.TimeFormat))
		w.Header().Set("Content-Length", fmt.Sprint(4*pongs))
		_, _ = io.WriteString(w, strings.Repeat("pong", pongs))
	})
	for _, n := range []int{1, 0, 40, 9} {
		require.NoError(t, client.Send(n))
	}
	assert.EqualValues(t, 50, count.Load())
}

func TestEveryReplyIsChecked(t *testing.T) {
	for want, handle := range map[string]func(int64, http.ResponseWriter){
		"not a pong":         func(_ int64, w http.ResponseWriter) { _, _ = io.WriteString(w, "pang") },
		"418":                func(_ int64, w http.ResponseWriter) { w.WriteHeader(http.StatusTeapot) },
		"declares no length": func(_ int64, w http.ResponseWriter) { w.(http.Flusher).Flush() },
		"closed":             func(int64, http.ResponseWriter) { panic(http.ErrAbortHandler) },
		"differs from the first": func(n int64, w http.ResponseWriter) {
			_, _ = io.WriteString(w, map[bool]string{false: "pong", true: "ponG"}[n == 7])
		},
	} {
		client, _ := start(t, handle)
		assert.ErrorContains(t, client.Send(10), want)
		assert.ErrorContains(t, client.Send(1), want)
	}
}

func TestAServerThatStopsIsReported(t *testing.T) {
	client := Start(t.Context(), func(context.Context, net.Listener) error { return errors.New("no hooks") }, []byte(post), wantPongs)
	assert.ErrorContains(t, client.Send(1), "no hooks")
}

func TestOneRequestForEachReplyAndDeadlinesHold(t *testing.T) {
	c, buffer := newConn([]byte(post), wantPongs), make([]byte, 4096)
	done := make(chan error)
	go func() { done <- c.exchange(2) }()
	for range 2 {
		n, err := c.Read(buffer)
		require.NoError(t, err)
		assert.Equal(t, post, string(buffer[:n]))

		_, err = io.WriteString(c, "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\npo")
		require.NoError(t, err)
		require.NoError(t, c.SetDeadline(time.Now().Add(time.Millisecond)))
		_, err = c.Read(buffer)
		require.ErrorIs(t, err, os.ErrDeadlineExceeded, "half a reply releases nothing")
		require.NoError(t, c.SetWriteDeadline(time.Unix(1, 0)))
		_, err = io.WriteString(c, "ng")
		require.ErrorIs(t, err, os.ErrDeadlineExceeded)

		require.NoError(t, c.SetDeadline(time.Time{}))
		_, err = io.WriteString(c, "ng")
		require.NoError(t, err)
	}
	require.NoError(t, <-done)
	_, err := io.WriteString(c, "more")
	assert.ErrorIs(t, err, errUnasked)
}
