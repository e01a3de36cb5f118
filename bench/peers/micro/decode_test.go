package micro

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/bytedance/sonic"
	goccy "github.com/goccy/go-json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/bench/peers/internal/order"
	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/examples/model"
)

type decoder struct {
	name string
	// validates is true if it also checks the rules of order.schema.json.
	validates bool
	// decode returns a pointer to the value, which the next call reuses.
	decode func(body []byte) (any, error)
}

type unmarshal = func(body []byte, target any) error

// into clears its target each time, so that no decoder saves allocations on the last call's slices.
func into[T any](decode unmarshal) func([]byte) (any, error) {
	var target, zero T
	return func(body []byte) (any, error) {
		target = zero
		return &target, decode(body, &target)
	}
}

// streamed gives Lamina a reader, while its rivals get the whole body at no cost.
func streamed[T any](t testing.TB) func([]byte) (any, error) {
	compiled, err := bodyparse.Compile[T]()
	require.NoError(t, err)
	var reader bytes.Reader
	return into[T](func(body []byte, target any) error {
		reader.Reset(body)
		return compiled.Decode(&reader, target.(*T))
	})
}

// validated does what Fiber does on /validate.
func validated(decodeClosed unmarshal) func([]byte) (any, error) {
	rules := order.NewValidator()
	return into[order.Order](func(body []byte, target any) error {
		if err := decodeClosed(body, target); err != nil {
			return err
		}
		return rules.Struct(target)
	})
}

func goccyClosed(body []byte, target any) error {
	d := goccy.NewDecoder(bytes.NewReader(body))
	d.DisallowUnknownFields()
	return d.Decode(target)
}

type decoding struct {
	target   string
	decoders []decoder
}

func decodings(t testing.TB) []decoding {
	return []decoding{
		{"struct", []decoder{
			{"lamina", true, streamed[model.Order](t)},
			{"goccy", false, into[model.Order](goccy.Unmarshal)},
			{"sonic", false, into[model.Order](sonic.Unmarshal)},
			{"std", false, into[model.Order](json.Unmarshal)},
			{"goccy-validator", true, validated(goccyClosed)},
			{"sonic-validator", true, validated(sonic.Config{DisallowUnknownFields: true}.Froze().Unmarshal)},
		}},
		{"generic", []decoder{
			{"lamina", false, streamed[schema.Value](t)},
			{"lamina-any", false, streamed[any](t)},
			{"goccy", false, into[any](goccy.Unmarshal)},
			{"sonic", false, into[any](sonic.Unmarshal)},
			{"std", false, into[any](json.Unmarshal)},
		}},
	}
}

func TestDecodersAgree(t *testing.T) {
	bad := strings.Replace(model.OrderJSON, `"quantity":5`, `"quantity":0`, 1)
	for _, c := range decodings(t) {
		for _, contender := range c.decoders {
			t.Run(c.target+"/"+contender.name, func(t *testing.T) {
				value, err := contender.decode([]byte(model.OrderJSON))
				require.NoError(t, err)
				again, err := json.Marshal(value)
				require.NoError(t, err)
				assert.JSONEq(t, model.OrderJSON, string(again))

				_, err = contender.decode([]byte(bad))
				assert.Equal(t, contender.validates, err != nil, "a quantity of 0 gave %v", err)
			})
		}
	}
}

func BenchmarkDecodeOrder(b *testing.B) {
	body := []byte(model.OrderJSON)
	for _, c := range decodings(b) {
		for _, contender := range c.decoders {
			b.Run("to="+c.target+"/with="+contender.name, func(b *testing.B) {
				measure(b, len(body), func() error {
					_, err := contender.decode(body)
					return err
				})
			})
		}
	}
}
