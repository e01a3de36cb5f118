// Command huma serves the bench app on Huma, over the standard library's ServeMux.
package main

import (
	"context"
	"log"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/lamina-http/lamina/bench/peers/internal/peer"
	"github.com/lamina-http/lamina/servers/examples/model"
)

// message is a request or a reply that has only a body.
type message[T any] struct{ Body T }

type idInput struct {
	ID string `path:"id"`
}

type searchInput struct {
	ID string `path:"id"`
	Q  string `query:"q"`
}

func reply[T any](body T) (*message[T], error) { return &message[T]{Body: body}, nil }

func main() {
	refuseWith400()
	huma.DefaultArrayNullable = false
	config := huma.DefaultConfig("Bench", "1.0.0")
	config.CreateHooks = nil // the default hook adds "$schema" to every reply
	mux := http.NewServeMux()
	api := humago.New(mux, config)

	huma.Get(api, "/json", func(context.Context, *struct{}) (*message[model.Greeting], error) {
		return reply(model.Greeting{Hello: "world"})
	})
	huma.Get(api, "/users/{id}", func(_ context.Context, in *idInput) (*message[model.Ref], error) {
		return reply(model.Ref{ID: in.ID})
	})
	huma.Post(api, "/echo", func(_ context.Context, in *message[any]) (*message[any], error) { return in, nil })
	huma.Get(api, "/search/{id}", func(_ context.Context, in *searchInput) (*message[model.Search], error) {
		return reply(model.Search{ID: in.ID, Q: in.Q})
	})
	// Huma reads the same constraint tags as Lamina.
	huma.Post(api, "/validate", func(_ context.Context, in *message[model.Order]) (*message[model.Order], error) {
		return in, nil
	})
	huma.Post(api, "/query", func(_ context.Context, in *message[model.Order]) (*message[model.Order], error) {
		time.Sleep(model.QueryWait)
		return in, nil
	})
	huma.Get(api, "/static/{id}", func(context.Context, *idInput) (*message[*model.User], error) {
		return reply(model.SampleUser())
	})
	huma.Get(api, "/list", func(context.Context, *struct{}) (*message[[]model.User], error) {
		return reply(model.SampleUsers())
	})
	huma.Get(api, "/__whoami", func(context.Context, *struct{}) (*message[peer.Identity], error) {
		return reply(peer.Identify("huma", "nethttp", "github.com/danielgtaylor/huma/v2"))
	})
	log.Fatal(http.ListenAndServe(peer.Addr(), mux))
}

// refuseWith400 replaces Huma's 422 for a broken rule with the bench app's status.
func refuseWith400() {
	newError := huma.NewError
	huma.NewError = func(status int, message string, causes ...error) huma.StatusError {
		if status == http.StatusUnprocessableEntity {
			status = http.StatusBadRequest
		}
		return newError(status, message, causes...)
	}
}
