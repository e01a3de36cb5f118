package nesttest_test

import (
	"context"
	"fmt"

	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/internal/harness"
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/servers/nest/nesttest"
)

type Greeting string

type Controller struct{ greeting Greeting }

func NewController(greeting Greeting) *Controller { return &Controller{greeting} }

func (c *Controller) Greet(context.Context, struct{}) (string, error) { return string(c.greeting), nil }

var Module = &nest.Module{
	Providers:   []nest.Provider{nest.Value(Greeting("hello"))},
	Controllers: []nest.Controller{nest.Control("/", NewController, nest.Get("/", (*Controller).Greet))},
}

func Example() {
	t := new(harness.ExampleT) // a test passes its own t
	defer t.End()

	client := nesttest.New(t, Module, fastify.New(), nest.Override(nest.Value(Greeting("test"))))
	fmt.Println(client.Get("/").Body)
	fmt.Println(nest.Resolve[Greeting](client.App))
	// Output:
	// test
	// test <nil>
}
