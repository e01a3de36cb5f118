// Package harness starts an app for the styles' test helpers.
package harness

import (
	"context"
	"testing"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
)

// Client builds an app, runs its start hooks and returns an in-memory client for
// it. The stop hooks run when the test ends. Any failure ends the test.
func Client(t testing.TB, build func() (web.Handler, error)) *memory.Client {
	t.Helper()
	h, err := build()
	if err != nil {
		t.Fatalf("building the app: %v", err)
	}
	if err := web.Start(t.Context(), h); err != nil {
		t.Fatalf("starting the app: %v", err)
	}
	t.Cleanup(func() {
		if err := web.Stop(context.Background(), h); err != nil {
			t.Errorf("stopping the app: %v", err)
		}
	})
	return memory.New(h)
}
