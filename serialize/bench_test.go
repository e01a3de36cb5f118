package serialize_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	goccy "github.com/goccy/go-json"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/serialize"
)

func benchmarkLamina[T any](b *testing.B, v T, opts ...serialize.Option) {
	enc := compile[T](b, opts...)
	buf, err := enc.Append(nil, &v)
	require.NoError(b, err)
	b.SetBytes(int64(len(buf)))
	b.ReportAllocs()
	for b.Loop() {
		if buf, err = enc.Append(buf[:0], &v); err != nil {
			b.Fatal(err)
		}
	}
}

type streamEncoder interface {
	Encode(any) error
	SetEscapeHTML(bool)
}

// benchmarkPeers writes v into a reused buffer, with HTML escaping off as it is for us.
func benchmarkPeers(b *testing.B, v any) {
	var buf bytes.Buffer
	run := func(name string, enc streamEncoder) {
		b.Run(name, func(b *testing.B) {
			enc.SetEscapeHTML(false)
			b.ReportAllocs()
			for b.Loop() {
				buf.Reset()
				if err := enc.Encode(v); err != nil {
					b.Fatal(err)
				}
			}
			b.SetBytes(int64(buf.Len() - len("\n")))
		})
	}
	run("goccy", goccy.NewEncoder(&buf))
	run("encoding-json", json.NewEncoder(&buf))
}

func benchmarkType[T any](b *testing.B, v T) {
	b.Run("lamina", func(b *testing.B) { benchmarkLamina(b, v) })
	b.Run("lamina-schema", func(b *testing.B) { benchmarkLamina(b, v, underOwnSchema[T](b)) })
	b.Run("lamina-any", func(b *testing.B) { benchmarkLamina[any](b, v) })
	benchmarkPeers(b, &v)
}

func BenchmarkTiny(b *testing.B) { benchmarkType(b, greeting{"world"}) }

func BenchmarkUser(b *testing.B) { benchmarkType(b, decoded[user](b, payload(b, "user.json"))) }

func BenchmarkUsers100(b *testing.B) {
	benchmarkType(b, decoded[[]user](b, payload(b, "users-100.json")))
}

func BenchmarkSmallMap(b *testing.B) {
	benchmarkType(b, map[string]string{"id": "42", "q": "lamina"})
}

func BenchmarkRawMessage(b *testing.B) { benchmarkType(b, json.RawMessage(payload(b, "order.json"))) }

func BenchmarkGeneric(b *testing.B) {
	for _, name := range []string{"echo-small.json", "order.json"} {
		b.Run(name, func(b *testing.B) {
			text := payload(b, name)
			b.Run("lamina-value", func(b *testing.B) { benchmarkLamina(b, decoded[schema.Value](b, text)) })
			b.Run("lamina-any", func(b *testing.B) { benchmarkLamina(b, decoded[any](b, text)) })
			benchmarkPeers(b, decoded[any](b, text))
		})
	}
}

// BenchmarkGrowth shows that time is linear in size: the rate holds at each step.
func BenchmarkGrowth(b *testing.B) {
	users := decoded[[]user](b, payload(b, "users-100.json"))
	for _, times := range []int{1, 10, 100} {
		b.Run(fmt.Sprintf("users/x%d", times), func(b *testing.B) { benchmarkLamina(b, slices.Repeat(users, times)) })
		b.Run(fmt.Sprintf("escapes/x%d", times), func(b *testing.B) { benchmarkLamina(b, strings.Repeat("é\"\x01", 1000*times)) })
	}
}

func BenchmarkCompile(b *testing.B) {
	opt := underOwnSchema[user](b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := serialize.Compile[user](opt); err != nil {
			b.Fatal(err)
		}
	}
}
