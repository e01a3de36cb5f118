package ladder

import "github.com/lamina-http/lamina/web"

// burner is work of a fixed size that touches no memory, so it costs the same
// in a request as in a loop.
type burner struct{ state uint64 }

// burnSteps of six dependent instructions take about a microsecond at 3 GHz.
const burnSteps = 500

//go:noinline
func (b *burner) burn() {
	x := b.state | 1
	for range burnSteps {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	b.state = x
}

// knownCost is the calibration's work by itself.
func knownCost() part {
	return part{"known cost", func() (builtPart, error) {
		b := new(burner)
		return builtPart{alone: func() error { b.burn(); return nil }}, nil
	}}
}

// withKnownCost puts that work in a middleware around a.
func (r *rig) withKnownCost(a app) app {
	return app{a.name + " + known cost", func() (web.Handler, error) {
		h, err := r.handler(a)
		if err != nil {
			return nil, err
		}
		b := new(burner)
		return web.Chain(h, func(next web.Handler) web.Handler {
			return web.HandlerFunc(func(x *web.Exchange) error {
				b.burn()
				return next.Serve(x)
			})
		}), nil
	}}
}
