// Package accesslog writes one log/slog record for each request, when it ends.
package accesslog

import (
	"log/slog"
	"time"

	"github.com/lamina-http/lamina/web"
)

// Config sets up the log. The zero value is ready.
type Config struct {
	// Logger defaults to the server's.
	Logger *slog.Logger
	// RequestIDHeader names the reply header that is logged as request_id.
	// The default is X-Request-Id.
	RequestIDHeader string
}

// New returns middleware that logs the method, path, route, status, size,
// duration, client address and request id. The query is left out, because it
// often holds secrets. A status of 500 or more is logged as an error, and a
// reply that broke off as a warning.
func New(config Config) web.Middleware {
	if config.RequestIDHeader == "" {
		config.RequestIDHeader = "X-Request-Id"
	}
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			start := time.Now()
			x.OnEnd(func(result web.Result) { config.log(x, result, time.Since(start)) })
			return next.Serve(x)
		})
	}
}

func (c *Config) log(x *web.Exchange, result web.Result, took time.Duration) {
	attrs := append(make([]slog.Attr, 0, 9),
		slog.String("method", x.Method()),
		slog.String("path", x.Path()),
		slog.String("route", x.Route()),
		slog.Int("status", result.Status),
		slog.Int64("bytes", result.Bytes),
		slog.Duration("duration", took),
		slog.String("ip", x.Client().IP))
	if id := x.ReplyHeader(c.RequestIDHeader); id != "" {
		attrs = append(attrs, slog.String("request_id", id))
	}
	level := slog.LevelInfo
	if result.Err != nil {
		level = slog.LevelWarn
		attrs = append(attrs, slog.Any("error", result.Err))
	}
	if result.Status >= 500 {
		level = slog.LevelError
	}
	logger := c.Logger
	if logger == nil {
		logger = x.Logger()
	}
	logger.LogAttrs(x.Context(), level, "request", attrs...)
}
