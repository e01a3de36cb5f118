// Package timeout gives each request a deadline, through its context.
package timeout

import (
	"context"
	"net/http"
	"time"

	"github.com/lamina-http/lamina/web"
)

// New returns middleware that cancels the request's context after limit.
//
// A handler that then returns the context's error, or no reply, is answered
// with 503. One that ignores its context is not interrupted, and its reply
// stands, since its work has been done. The limit covers a stream too: past it,
// writes fail and the connection is broken. A limit of zero or less is none.
func New(limit time.Duration) web.Middleware {
	if limit <= 0 {
		return func(next web.Handler) web.Handler { return next }
	}
	timedOut := &web.Error{Status: http.StatusServiceUnavailable, Code: "timeout", Message: "the request took longer than " + limit.String()}
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			ctx, cancel := context.WithTimeoutCause(x.Context(), limit, timedOut)
			x.OnEnd(func(web.Result) { cancel() })
			x.SetContext(ctx)
			if err := next.Serve(x); err != nil {
				return err
			}
			if form := x.ReplyForm(); ctx.Err() != nil && form != web.FormBytes {
				return ctx.Err()
			}
			x.WrapStream(bounded)
			return nil
		})
	}
}

func bounded(write web.StreamFunc) web.StreamFunc {
	return func(ctx context.Context, w web.StreamWriter) error {
		if err := write(ctx, boundedWriter{w, ctx}); err != nil {
			return err
		}
		// A stream that stopped because time ran out is not whole.
		return context.Cause(ctx)
	}
}

type boundedWriter struct {
	web.StreamWriter
	ctx context.Context
}

func (w boundedWriter) Write(p []byte) (int, error) {
	if w.ctx.Err() != nil {
		return 0, context.Cause(w.ctx)
	}
	return w.StreamWriter.Write(p)
}
