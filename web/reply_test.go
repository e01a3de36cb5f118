package web_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/net/http/httpguts"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
)

func TestHeaderChecksAgreeWithNetHTTP(t *testing.T) {
	for c := range 256 {
		text := "a" + string([]byte{byte(c)}) + "b"
		name := get("/", func(x *web.Exchange) error { x.SetHeader(text, "1"); return nil })
		value := get("/", func(x *web.Exchange) error { x.SetHeader("A", text); return nil })
		assert.Equal(t, httpguts.ValidHeaderFieldName(text), name.Status == 200, "name %q", text)
		assert.Equal(t, httpguts.ValidHeaderFieldValue(text), value.Status == 200, "value %q", text)
	}
}

func TestInvalidStatusFailsTheRequest(t *testing.T) {
	for _, status := range []int{0, 101, 600, 65536 + 200} {
		assert.Equal(t, 500, get("/", func(x *web.Exchange) error { x.SetStatus(status); return nil }).Status)
	}
}

func TestChosenTypeWinsAndVaryDoesNotRepeat(t *testing.T) {
	reply := get("/", func(x *web.Exchange) error {
		x.SetHeader("content-type", "text/csv")
		for _, name := range []string{"Origin", "Accept", "origin"} {
			x.Vary(name)
		}
		return x.SendString(web.TypeJSON, "1")
	})
	assert.Equal(t, "text/csv", reply.Header.Get("Content-Type"))
	assert.Equal(t, []string{"Origin, Accept"}, reply.Header["Vary"])
}

func TestReplyCanBeMadeFromItself(t *testing.T) {
	client, _ := serve(func(x *web.Exchange) error {
		err := x.SendString(web.TypeText, "a")
		for range 3 {
			x.ViewReply(func(body []byte) {
				err = errors.Join(err, x.Encode(web.TypeText, func(dst []byte) ([]byte, error) { return fmt.Appendf(append(dst, '['), "%s]", body), nil }))
			})
			x.ViewReply(func(body []byte) {
				err = errors.Join(err, x.SendString(web.TypeText, "scrap"), x.Send(web.TypeText, body))
			})
		}
		return err
	})
	for range 3 { // the later ones reuse buffers
		assert.Equal(t, "[[[a]]]", client.Get("/").Body)
	}
}

func TestStreamCanBeWrappedOrReplaced(t *testing.T) {
	h := func(x *web.Exchange) error {
		err := x.Stream(web.TypeText, func(_ context.Context, w web.StreamWriter) error { _, err := io.WriteString(w, "inner"); return err })
		x.WrapStream(func(inner web.StreamFunc) web.StreamFunc {
			return func(ctx context.Context, w web.StreamWriter) error {
				_, _ = io.WriteString(w, "outer ")
				return inner(ctx, w)
			}
		})
		if x.Path() == "/replace" {
			return x.SendString(web.TypeText, "bytes")
		}
		return err
	}
	assert.Equal(t, "outer inner", get("/", h).Body)
	assert.Equal(t, "bytes", get("/replace", h).Body)
}

type ownStatus int

func (s ownStatus) Error() string   { return "detail" }
func (s ownStatus) HTTPStatus() int { return int(s) }

type explosive struct{}

func (explosive) Error() string   { panic("in Error") }
func (explosive) HTTPStatus() int { return 400 }

func TestWhatAClientLearnsOfAnError(t *testing.T) {
	const opaque = "500 Internal Server Error"
	for i, tc := range []struct {
		err    error
		want   string
		logged bool
	}{
		{errors.New("detail"), opaque, true},
		{fmt.Errorf("detail: %w", web.NewError(404, "no user")), "404 no user", false},
		{&web.Error{Status: 409}, "409 Conflict", false},
		{&web.Error{Status: 503, Message: "later", Cause: errors.New("detail")}, "503 later", true},
		{ownStatus(422), "422 detail", false},
		{ownStatus(502), "502 Bad Gateway", true},
		{ownStatus(200), opaque, true},
		{explosive{}, opaque, true},
		{(*web.Error)(nil), opaque, true},
	} {
		client, logs := serve(func(x *web.Exchange) error {
			x.SetHeader("ETag", `"stale"`)
			return tc.err
		})
		reply := client.Get("/")
		assert.Equal(t, tc.want, fmt.Sprint(reply.Status, " ", reply.Body), i)
		assert.Equal(t, tc.logged, logs.Len() > 0, i)
		assert.Empty(t, reply.Header.Get("ETag"), i)
	}
}

func TestCancellationIsExplained(t *testing.T) {
	client, logs := serve(func(x *web.Exchange) error { return x.Context().Err() })
	for cause, status := range map[error]int{context.Canceled: 499, web.NewError(503, "too slow"): 503} {
		ctx, cancel := context.WithCancelCause(t.Context())
		cancel(cause)
		assert.Equal(t, status, client.Do(httptest.NewRequestWithContext(ctx, "GET", "/", nil)).Status)
	}
	assert.Empty(t, logs.String())
}

func TestCleanUpRunsLastFirstWhateverPanics(t *testing.T) {
	var order []string
	var kept *web.Exchange
	get("/", func(x *web.Exchange) error {
		kept = x
		x.OnEnd(func(r web.Result) { order = append(order, fmt.Sprint("first ", r.Status)) })
		x.OnEnd(func(web.Result) { order = append(order, "second"); panic("in clean-up") })
		panic("in the handler")
	})
	kept.OnEnd(func(web.Result) { order = append(order, "late") })
	assert.Equal(t, []string{"second", "first 500", "late"}, order)
}

type service struct {
	web.HandlerFunc
	log *strings.Builder
}

func (s service) Start(context.Context) error { s.log.WriteString("start "); return nil }
func (s service) Stop(context.Context) error  { panic("in the hook") }

func TestChainKeepsOrderAndHooks(t *testing.T) {
	var log strings.Builder
	note := func(name string) web.Middleware {
		return func(next web.Handler) web.Handler {
			return web.HandlerFunc(func(x *web.Exchange) error { log.WriteString(name); return next.Serve(x) })
		}
	}
	h := web.Chain(service{func(*web.Exchange) error { return nil }, &log}, note("outer "), note("inner"))
	assert.NoError(t, web.Start(t.Context(), h))
	memory.New(h).Get("/")
	assert.Equal(t, "start outer inner", log.String())
	assert.EqualError(t, web.Stop(t.Context(), h), "panic: in the hook")
}
