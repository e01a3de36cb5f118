package docsui_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/openapi"
	"github.com/lamina-http/lamina/servers/openapi/docsui"
)

type Note struct {
	Title string `json:"title"`
}

func listNotes(*fastify.Request, struct{}) ([]Note, error) { return nil, nil }

func Example() {
	info := openapi.Info{Title: "Notes", Version: "1.0.0",
		SecuritySchemes: map[string]openapi.SecurityScheme{"bearer": openapi.Bearer("JWT")}}

	app := fastify.New()
	app.Use(docsui.New(app, info))
	fastify.Get(app, "/notes", listNotes, fastify.WithSummary("List the notes"), fastify.WithSecurity("bearer"))

	document, err := app.OpenAPI(info)
	if err != nil {
		log.Fatal(err)
	}
	h, err := app.Build()
	if err != nil {
		log.Fatal(err)
	}
	client := memory.New(h)
	fmt.Println(client.Get("/openapi.json").Body == string(document))
	fmt.Println(strings.Contains(client.Get("/docs").Body, "<title>Notes</title>"))
	// Output:
	// true
	// true
}
