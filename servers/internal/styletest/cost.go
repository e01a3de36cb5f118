// Package styletest holds what the tests of the Express and the Hono style share.
package styletest

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/web"
)

// Allocations counts the allocations of a GET that succeeds, with no engine.
func Allocations(t *testing.T, h web.Handler, target string) float64 {
	t.Helper()
	if raceDetector {
		t.Skip("the race detector makes pools drop items")
	}
	require.Equal(t, http.StatusOK, get(h, target))
	return testing.AllocsPerRun(200, func() { get(h, target) })
}

// Benchmark times a GET that succeeds, with no engine.
func Benchmark(b *testing.B, h web.Handler, target string) {
	require.Equal(b, http.StatusOK, get(h, target))
	b.ReportAllocs()
	for b.Loop() {
		get(h, target)
	}
}

func get(h web.Handler, target string) (status int) {
	reply := web.Dispatch(h, bareRequest{}, http.MethodGet, target)
	status = reply.Status
	reply.End(web.Result{Status: status})
	return status
}

// bareRequest has neither headers nor a body.
type bareRequest struct{}

func (bareRequest) Header(string) string         { return "" }
func (bareRequest) HeaderValues(string) []string { return nil }
func (bareRequest) Headers() http.Header         { return http.Header{} }
func (bareRequest) ContentLength() int64         { return 0 }
func (bareRequest) ReadBody([]byte) (int, error) { return 0, io.EOF }
func (bareRequest) InterruptBody()               {}
func (bareRequest) Conn() web.Conn               { return web.Conn{} }
func (bareRequest) Context() context.Context     { return context.Background() }
func (bareRequest) Logger() *slog.Logger         { return nil }
