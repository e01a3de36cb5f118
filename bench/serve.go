package bench

import (
	"context"
	"io"

	"github.com/lamina-http/lamina/bench/internal/serve"
)

// ServeSettings says what [Serve] serves.
type ServeSettings = serve.Settings

// Servers returns the names that [Serve] knows.
func Servers() []string { return serve.Servers() }

// Serve runs an example server until ctx ends, and then drains it. It tells log
// where it listens.
func Serve(ctx context.Context, settings ServeSettings, log io.Writer) error {
	if err := settings.Check(); err != nil {
		return &UsageError{err}
	}
	return serve.Run(ctx, settings, log)
}
