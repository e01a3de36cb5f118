package schema_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
)

func mustParse(t testing.TB, doc string, opts ...schema.Option) *schema.Schema {
	t.Helper()
	s, err := schema.Parse([]byte(doc), opts...)
	require.NoError(t, err, doc)
	return s
}

func mustFor[T any](t testing.TB) *schema.Schema {
	t.Helper()
	s, err := schema.For[T]()
	require.NoError(t, err)
	return s
}

func value(t testing.TB, text string) schema.Value {
	t.Helper()
	v, err := schema.ParseValue([]byte(text))
	require.NoError(t, err)
	return v
}

func marshal(t testing.TB, s *schema.Schema) string {
	t.Helper()
	text, err := s.MarshalJSON()
	require.NoError(t, err)
	return string(text)
}

func document(uri, text string) schema.Option { return schema.WithDocument(uri, []byte(text)) }
