package hono_test

import (
	"log/slog"
	"testing"
)

// TestMain silences the default logger, which hears of every deliberate misuse.
func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}
