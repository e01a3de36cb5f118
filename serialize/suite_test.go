package serialize_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/serialize"
)

// The public suite has every keyword in odd combinations. Under each schema, Go
// maps and slices must come out as the generic value does, and as valid JSON.
func TestPlansAgreeWithTheGenericValueOnTheSchemaSuite(t *testing.T) {
	suites := os.Getenv("LAMINA_SUITES")
	if suites == "" {
		t.Skip("LAMINA_SUITES is not set")
	}
	files, err := filepath.Glob(filepath.Join(suites, "json-schema", "draft2020-12", "*.json"))
	require.NoError(t, err)
	type group struct {
		Description string
		Schema      json.RawMessage
		Tests       []struct{ Data json.RawMessage }
	}
	written := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, g := range decoded[[]group](t, text) {
			s, err := schema.Parse(g.Schema)
			if err != nil {
				continue // it refers to one of the suite's remote documents
			}
			enc := compile[any](t, serialize.WithSchema(s))
			for _, test := range g.Tests {
				want, wantErr := enc.AppendValue(nil, decoded[schema.Value](t, test.Data))
				got, err := enc.AppendValue(nil, decoded[any](t, test.Data))
				if assert.Equal(t, wantErr == nil, err == nil, "%s: %s: %v, %v", g.Description, test.Data, wantErr, err) && err == nil {
					assert.JSONEq(t, string(want), string(got), g.Description)
					written++
				}
			}
		}
	}
	assert.Greater(t, written, 500)
}
