// Package sse sends server-sent events, in any style and on any engine.
package sse

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/lamina-http/lamina/web"
)

// Event is one message.
type Event struct {
	// Name is the event's type. Browsers call an unnamed one "message".
	Name string
	// ID comes back in the Last-Event-ID header when the client reconnects.
	ID string
	// Data may hold line breaks, each of which arrives as "\n". An event
	// that has only an ID or a Retry updates the client without a message.
	Data string
	// Retry tells the client how long to wait before it reconnects.
	Retry time.Duration
}

// Option changes a stream.
type Option func(*settings)

type settings struct{ heartbeat time.Duration }

// WithHeartbeat sets the time between the comments that keep proxies from
// closing a quiet stream and that reveal a client who has left. The default is
// 15 s; zero turns them off.
func WithHeartbeat(interval time.Duration) Option {
	return func(s *settings) { s.heartbeat = interval }
}

// Stream makes the reply an event stream, which send writes once the handler
// has returned. Its context is cancelled when the client is found to have left.
func Stream(request web.Carrier, send func(ctx context.Context, w *Writer) error, options ...Option) error {
	if send == nil {
		return errors.New("sse: Stream needs a function")
	}
	x := request.Exchange()
	s := settings{heartbeat: 15 * time.Second}
	for _, option := range options {
		option(&s)
	}
	x.SetHeader("Cache-Control", "no-cache")
	x.SetHeader("X-Accel-Buffering", "no") // or nginx holds events back
	return x.Stream("text/event-stream", func(ctx context.Context, out web.StreamWriter) error {
		w := &Writer{out: out}
		if err := out.Flush(); err != nil {
			return err
		}
		if s.heartbeat > 0 {
			beating, stop := context.WithCancel(ctx)
			var beats sync.WaitGroup
			beats.Go(func() { w.beat(beating, s.heartbeat) })
			defer beats.Wait()
			defer stop()
		}
		return send(ctx, w)
	})
}

// Writer sends events. It is safe for concurrent use.
type Writer struct {
	mu  sync.Mutex
	out web.StreamWriter
}

// Send writes an event and flushes it. A name or an id with a line break or a
// NUL is an error, since it would be read as something else.
func (w *Writer) Send(event Event) error {
	if strings.ContainsAny(event.Name+event.ID, "\r\n\x00") {
		return errors.New("sse: an event's name or id holds a line break or a NUL")
	}
	var text strings.Builder
	if event.Name != "" {
		fmt.Fprintf(&text, "event: %s\n", event.Name)
	}
	if event.ID != "" {
		fmt.Fprintf(&text, "id: %s\n", event.ID)
	}
	if event.Retry > 0 {
		fmt.Fprintf(&text, "retry: %d\n", event.Retry.Milliseconds())
	}
	if event.Data != "" || event.Name != "" || text.Len() == 0 {
		data := strings.ReplaceAll(strings.ReplaceAll(event.Data, "\r\n", "\n"), "\r", "\n")
		for line := range strings.SplitSeq(data, "\n") {
			fmt.Fprintf(&text, "data: %s\n", line)
		}
	}
	text.WriteByte('\n')
	return w.write(text.String())
}

func (w *Writer) write(text string) (err error) {
	// Heartbeats run on a goroutine of their own, through middleware's writers.
	defer web.Recover(&err)
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, err := io.WriteString(w.out, text); err != nil {
		return err
	}
	return w.out.Flush()
}

func (w *Writer) beat(ctx context.Context, interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if w.write(":\n\n") != nil {
				return
			}
		}
	}
}
