// Package fastifytest sends requests to an app in memory, as inject does in Node.
package fastifytest

import (
	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/internal/harness"
)

// TB is the part of testing.TB that [New] needs.
type TB = harness.TB

// New builds and starts the app and returns a client for it. A set-up error ends
// the test, and the app is stopped when the test ends.
func New(t TB, app *fastify.App) *memory.Client {
	t.Helper()
	return harness.Client(t, app.Build)
}
