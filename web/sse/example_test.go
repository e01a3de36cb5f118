package sse_test

import (
	"context"
	"fmt"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
	"github.com/lamina-http/lamina/web/sse"
)

func Example() {
	events := web.HandlerFunc(func(x *web.Exchange) error {
		return sse.Stream(x, func(_ context.Context, w *sse.Writer) error {
			return w.Send(sse.Event{Name: "note", ID: "1", Data: "two\nlines"})
		})
	})
	fmt.Print(memory.New(events).Get("/").Body)
	// Output:
	// event: note
	// id: 1
	// data: two
	// data: lines
}
