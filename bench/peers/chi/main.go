// Command chi serves the bench app on chi, with no middleware and encoding/json.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/lamina-http/lamina/bench/peers/internal/order"
	"github.com/lamina-http/lamina/bench/peers/internal/peer"
	"github.com/lamina-http/lamina/servers/examples/model"
)

func main() {
	app := chi.NewRouter()
	app.Get("/json", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, model.Greeting{Hello: "world"}) })
	app.Get("/users/{id}", func(w http.ResponseWriter, r *http.Request) {
		send(w, http.StatusOK, model.Ref{ID: chi.URLParam(r, "id")})
	})
	app.Post("/echo", echo)
	app.Get("/search/{id}", func(w http.ResponseWriter, r *http.Request) {
		send(w, http.StatusOK, model.Search{ID: chi.URLParam(r, "id"), Q: r.URL.Query().Get("q")})
	})
	app.Post("/validate", answerOrder(0))
	app.Post("/query", answerOrder(model.QueryWait))
	app.Get("/static/{id}", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, model.SampleUser()) })
	app.Get("/list", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, model.SampleUsers()) })
	app.Get("/__whoami", func(w http.ResponseWriter, _ *http.Request) {
		send(w, http.StatusOK, peer.Identify("chi", "nethttp", "github.com/go-chi/chi/v5"))
	})
	log.Fatal(http.ListenAndServe(peer.Addr(), app))
}

func echo(w http.ResponseWriter, r *http.Request) {
	var value any
	if err := json.NewDecoder(r.Body).Decode(&value); err != nil {
		send(w, http.StatusBadRequest, peer.Problem{Error: err.Error()})
		return
	}
	send(w, http.StatusOK, value)
}

func answerOrder(wait time.Duration) http.HandlerFunc {
	rules := order.NewValidator()
	return func(w http.ResponseWriter, r *http.Request) {
		placed, err := order.Read(r.Body, rules)
		if err != nil {
			send(w, http.StatusBadRequest, peer.Problem{Error: err.Error()})
			return
		}
		time.Sleep(wait)
		send(w, http.StatusOK, placed)
	}
}

func send(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // these values always encode, so it fails only when the client has left
}
