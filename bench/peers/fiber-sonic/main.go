// Command fiber-sonic serves the bench app on Fiber with bytedance/sonic.
package main

import (
	"log"

	"github.com/bytedance/sonic"

	"github.com/lamina-http/lamina/bench/peers/internal/fiberapp"
)

func main() {
	if sonic.APIKind != sonic.UseSonicJSON {
		log.Fatal("sonic falls back to encoding/json on this Go version or processor, so its figures would mislead: update it in go.mod")
	}
	log.Fatal(fiberapp.Serve("fiber-sonic", fiberapp.Codec{
		Module:          "github.com/bytedance/sonic",
		Marshal:         sonic.Marshal,
		Unmarshal:       sonic.Unmarshal,
		UnmarshalClosed: sonic.Config{DisallowUnknownFields: true}.Froze().Unmarshal,
	}))
}
