package fastifyapp_test

import (
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/examples/fastifyapp"
	"github.com/lamina-http/lamina/servers/examples/model"
)

func TestCRUDDocumentsItself(t *testing.T) {
	h, err := fastifyapp.CRUD(model.Options{App: "crud", Secret: []byte("a key for these tests and no more")})
	require.NoError(t, err)
	client := memory.New(h)
	assert.Contains(t, client.Get("/docs").Body, "<title>Users</title>")

	document, err := openapi3.NewLoader().LoadFromData([]byte(client.Get("/openapi.json").Body))
	require.NoError(t, err)
	require.NoError(t, document.Validate(t.Context()))
	assert.Equal(t, openapi3.SecurityRequirements{{"bearer": {"admin"}}}, *document.Paths.Value("/users/{id}").Delete.Security)
	assert.Contains(t, document.Components.Schemas["NewAccount"].Value.Properties, "password")
	assert.NotContains(t, document.Components.Schemas["Account"].Value.Properties, "password")
}
