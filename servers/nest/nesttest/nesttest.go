// Package nesttest is Nest's testing module: it starts an app in memory, with
// providers and guards replaced by nest.Override and nest.OverrideGuard.
package nesttest

import (
	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/internal/harness"
	"github.com/lamina-http/lamina/servers/nest"
)

// TB is the part of testing.TB that [New] uses.
type TB = harness.TB

// Client sends requests to an app.
type Client struct {
	*memory.Client
	// App is the app itself, for nest.Resolve.
	App *nest.App
}

// New builds and starts the app and returns a client for it. A set-up error ends
// the test, and the app is stopped when the test ends.
func New(t TB, root *nest.Module, on nest.Platform, options ...nest.Option) *Client {
	t.Helper()
	app, err := nest.New(root, on, options...)
	if err != nil {
		t.Fatalf("making the app: %v", err)
	}
	return &Client{harness.Client(t, app.Build), app}
}
