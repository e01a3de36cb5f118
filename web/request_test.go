package web_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/lamina-http/lamina/web"
)

func TestTargetIsSplit(t *testing.T) {
	for target, want := range map[string][2]string{
		"/a?b?c": {"/a", "b?c"}, "/a#x?b": {"/a", ""}, "/a?b#x": {"/a", "b"}, "/a?": {"/a", ""}, "*": {"*", ""}, "": {"", ""},
		"http://h/a?b": {"/a", "b"}, "http://h?b": {"/", "b"}, "/a?u=http://h/b": {"/a", "u=http://h/b"},
	} {
		get(target, func(x *web.Exchange) error {
			assert.Equal(t, want, [2]string{x.Path(), x.RawQuery()}, target)
			return nil
		})
	}
}

func TestQueryIsAlwaysText(t *testing.T) {
	reply := get("/?a=%FFb&a=2", func(x *web.Exchange) error { return x.SendString("", x.Query("a")+x.Query("absent")) })
	assert.Equal(t, "\uFFFDb", reply.Body)
}

func TestSubPathRefusesWhatCouldBeReadTwoWays(t *testing.T) {
	subPath := func(x *web.Exchange) error {
		path, err := x.SubPath()
		return errors.Join(err, x.SendString("", path))
	}
	assert.Equal(t, "/a b/é/..c/%2e", get("/a%20b/%C3%A9/..c/%252e", subPath).Body)
	for _, target := range strings.Fields(`/.. /a/../b /%2e%2E/b /./a /a//b /a%2fb /a\b /a%5Cb /a%00 /50% /%FF`) {
		assert.Equal(t, 400, get(target, subPath).Status, target)
	}
}

func TestLimitIsExactHoweverTheBodyArrives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit, body := rapid.IntRange(0, 20).Draw(t, "limit"), rapid.SliceOfN(rapid.Byte(), 0, 30).Draw(t, "body")
		chop := rapid.SampledFrom([]func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader}).Draw(t, "chop")
		req := httptest.NewRequest("POST", "/", chop(bytes.NewReader(body)))
		if rapid.Bool().Draw(t, "declared") {
			req.ContentLength = int64(len(body))
		}
		client, _ := serve(func(x *web.Exchange) error {
			x.SetBodyLimit(int64(limit))
			data, err := io.ReadAll(x.Body())
			return errors.Join(err, x.Send("", data))
		})
		if reply := client.Do(req); len(body) > limit {
			require.Equal(t, 413, reply.Status)
		} else {
			require.Equal(t, string(body), reply.Body)
		}
	})
}

func TestMiddlewareAndHandlerBothSeeTheBody(t *testing.T) {
	client, _ := serve(func(x *web.Exchange) error {
		first, _ := x.BodyBytes()
		second, _ := io.ReadAll(x.Body())
		x.SetBodyBytes([]byte("mended"))
		third, _ := io.ReadAll(x.Body())
		return x.Send("", bytes.Join([][]byte{first, second, third}, []byte(" ")))
	})
	assert.Equal(t, "body body mended", client.Post("/", "", "body").Body)
}

func TestSecondReaderLearnsWhyItCannotRead(t *testing.T) {
	client, logs := serve(func(x *web.Exchange) error {
		x.SetBodyLimit(2)
		if x.Path() == "/kept" {
			_, _ = x.BodyBytes()
		} else {
			x.Body()
		}
		_, err := x.BodyBytes()
		return err
	})
	assert.Equal(t, 413, client.Post("/kept", "", "body").Status)
	assert.Equal(t, 500, client.Post("/streamed", "", "ok").Status)
	assert.Contains(t, logs.String(), "already been read")
}

func TestEncodingsOnSeveralLinesAreAllUndone(t *testing.T) {
	body := "twice"
	for range 2 {
		var zipped strings.Builder
		w := gzip.NewWriter(&zipped)
		_, _ = io.WriteString(w, body)
		require.NoError(t, w.Close())
		body = zipped.String()
	}
	client, _ := serve(func(x *web.Exchange) error {
		data, err := x.BodyBytes()
		return errors.Join(err, x.Send("", data))
	})
	assert.Equal(t, "twice", client.Post("/", "", body, "Content-Encoding", "gzip", "Content-Encoding", "gzip").Body)
}

func TestContextCarriesTheExchangeAndEndsWithIt(t *testing.T) {
	var early, derived context.Context
	var kept *web.Exchange
	get("/", func(x *web.Exchange) error {
		tenant.Set(x, "acme")
		kept, early = x, x.Context()
		var cancel context.CancelFunc
		derived, cancel = context.WithCancel(early)
		t.Cleanup(cancel)
		assert.NoError(t, early.Err())
		return nil
	})
	assert.ErrorIs(t, context.Cause(derived), web.ErrEnded)
	assert.Same(t, kept, web.FromContext(derived))
	name, _ := tenant.From(early)
	assert.Equal(t, "acme", name)
	_, found := web.NewKey[string]("tenant").Get(kept)
	assert.False(t, found, "keys differ by identity")

	get("/", func(x *web.Exchange) error { kept = x; return nil })
	assert.Error(t, kept.Context().Err(), "also when first asked for after the end")
}

func TestFailedWriteUnderAnUnrelatedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	client, _ := serve(func(x *web.Exchange) error {
		x.SetContext(context.Background())
		return x.Stream("", func(_ context.Context, w web.StreamWriter) error { return w.Flush() })
	})
	assert.ErrorIs(t, client.Do(httptest.NewRequestWithContext(ctx, "GET", "/", nil)).Err, context.Canceled)
}

func TestChoosingTheDefaultLimitCountsAsAChoice(t *testing.T) {
	for range 2 {
		get("/", func(x *web.Exchange) error {
			assert.False(t, x.BodyLimitSet())
			x.SetBodyLimit(web.DefaultBodyLimit)
			assert.True(t, x.BodyLimitSet())
			return nil
		})
	}
}
