package bare

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"

	"github.com/julienschmidt/httprouter"

	"github.com/lamina-http/lamina/servers/examples/model"
)

// ServeHTTP runs [HTTPHandler] on listener until ctx ends, and then drains.
func ServeHTTP(ctx context.Context, listener net.Listener, o model.Options) error {
	server := &http.Server{Handler: HTTPHandler(o)}
	return serveUntil(ctx, func() error { return server.Serve(listener) }, server.Shutdown)
}

// HTTPHandler is the bench app for net/http. Of the options it reads Engine and Users.
func HTTPHandler(o model.Options) http.Handler {
	router := httprouter.New()
	router.GET("/json", func(w http.ResponseWriter, _ *http.Request, _ httprouter.Params) {
		send(w, ok(model.Greeting{Hello: "world"}))
	})
	router.GET("/users/:id", func(w http.ResponseWriter, _ *http.Request, p httprouter.Params) {
		send(w, ok(model.Ref{ID: p.ByName("id")}))
	})
	router.GET("/search/:id", func(w http.ResponseWriter, r *http.Request, p httprouter.Params) {
		send(w, ok(model.Search{ID: p.ByName("id"), Q: r.URL.Query().Get("q")}))
	})
	router.GET("/static/:id", func(w http.ResponseWriter, _ *http.Request, _ httprouter.Params) {
		send(w, ok(model.SampleUser()))
	})
	router.GET("/list", func(w http.ResponseWriter, _ *http.Request, _ httprouter.Params) {
		send(w, ok(model.SampleUsers()))
	})
	router.GET("/__whoami", func(w http.ResponseWriter, _ *http.Request, _ httprouter.Params) {
		send(w, ok(o.Identity(Name)))
	})
	router.POST("/echo", withBody(echo))
	router.POST("/validate", withBody(validate))
	router.POST("/query", withBody(query))
	if o.Users != nil {
		router.GET("/db/users/:id", func(w http.ResponseWriter, r *http.Request, p httprouter.Params) {
			send(w, userByID(r.Context(), o.Users, p.ByName("id")))
		})
		router.GET("/db/list", func(w http.ResponseWriter, r *http.Request, _ httprouter.Params) {
			send(w, fromDatabase(o.Users.List(r.Context())))
		})
	}
	return router
}

func withBody(handle func(body []byte) answer) httprouter.Handle {
	return func(w http.ResponseWriter, r *http.Request, _ httprouter.Params) {
		body, err := readBody(w, r)
		if err == nil {
			send(w, handle(body))
		} else if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			send(w, refuse(http.StatusRequestEntityTooLarge, err.Error()))
		} else {
			send(w, refuse(http.StatusBadRequest, err.Error()))
		}
	}
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength < 0 || r.ContentLength > maxBodyBytes {
		return io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	}
	body := make([]byte, r.ContentLength)
	_, err := io.ReadFull(r.Body, body)
	return body, err
}

func send(w http.ResponseWriter, a answer) {
	// net/http finds the length of a body that fits its buffer, and chunks others.
	const bufferedBytes = 2048
	status, body := a.encode()
	w.Header().Set("Content-Type", jsonType)
	if len(body) > bufferedBytes {
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // The client has left, and there is nobody to tell.
}
