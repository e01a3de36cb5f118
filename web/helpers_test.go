package web_test

import (
	"log/slog"
	"strings"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/web"
)

// serve returns a client for h, and what the server logs.
func serve(h web.HandlerFunc) (*memory.Client, *strings.Builder) {
	logs := new(strings.Builder)
	return memory.New(h, web.WithLogger(slog.New(slog.NewTextHandler(logs, nil)))), logs
}

func get(target string, h web.HandlerFunc, headers ...string) *memory.Response {
	client, _ := serve(h)
	return client.Get(target, headers...)
}
