package bench_test

import (
	"log"
	"os"

	"github.com/lamina-http/lamina/bench"
)

func ExampleEstimate() {
	options := bench.Options{Preset: "published", Servers: []string{"hono@fasthttp"}, Routes: []string{"/json"}}
	if err := bench.Estimate(options, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// load              33s
	// total             33s
}
