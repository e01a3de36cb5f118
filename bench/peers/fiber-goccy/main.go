// Command fiber-goccy serves the bench app on Fiber with goccy/go-json.
package main

import (
	"bytes"
	"log"

	"github.com/goccy/go-json"

	"github.com/lamina-http/lamina/bench/peers/internal/fiberapp"
)

func main() {
	log.Fatal(fiberapp.Serve("fiber-goccy", fiberapp.Codec{
		Module:          "github.com/goccy/go-json",
		Marshal:         json.Marshal,
		Unmarshal:       json.Unmarshal,
		UnmarshalClosed: unmarshalClosed,
	}))
}

func unmarshalClosed(data []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(v)
}
