// Package harness starts an app for the styles' test helpers.
package harness

import (
	"context"
	"fmt"
	"slices"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
)

// TB is the part of testing.TB that the helpers use. Each gives it a public name with an alias.
type TB interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Client builds an app, runs its start hooks and returns an in-memory client for
// it. The stop hooks run when the test ends. Any failure ends the test.
func Client(t TB, build func() (web.Handler, error)) *memory.Client {
	t.Helper()
	h, err := build()
	if err != nil {
		t.Fatalf("building the app: %v", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	if err := web.Start(ctx, h); err != nil {
		t.Fatalf("starting the app: %v", err)
	}
	t.Cleanup(func() {
		cancel()
		if err := web.Stop(context.Background(), h); err != nil {
			t.Fatalf("stopping the app: %v", err)
		}
	})
	return memory.New(h)
}

// ExampleT stands in for the *testing.T that an Example lacks.
type ExampleT struct{ cleanups []func() }

// Helper does nothing.
func (*ExampleT) Helper() {}

// Fatalf panics.
func (*ExampleT) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// Cleanup keeps f for [ExampleT.End].
func (t *ExampleT) Cleanup(f func()) { t.cleanups = append(t.cleanups, f) }

// End runs the clean-ups, the last first.
func (t *ExampleT) End() {
	for _, f := range slices.Backward(t.cleanups) {
		f()
	}
}
