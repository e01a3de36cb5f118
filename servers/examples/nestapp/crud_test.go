package nestapp_test

import (
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/adapters/memory"
	"github.com/lamina-http/lamina/servers/examples/model"
	"github.com/lamina-http/lamina/servers/examples/nestapp"
	"github.com/lamina-http/lamina/servers/express"
	"github.com/lamina-http/lamina/servers/fastify"
	"github.com/lamina-http/lamina/servers/nest"
)

func TestTheCRUDAppServesItsDocumentation(t *testing.T) {
	for _, platform := range []nest.Platform{express.New(), fastify.New()} {
		h, err := nestapp.CRUD("nest", platform, model.Options{Secret: []byte("a key for these tests and no more")})
		require.NoError(t, err)
		client := memory.New(h)

		document, err := openapi3.NewLoader().LoadFromData([]byte(client.Get("/openapi.json").Body))
		require.NoError(t, err)
		require.NoError(t, document.Validate(t.Context()))
		assert.ElementsMatch(t, []string{"/users", "/users/{id}"}, document.Paths.InMatchingOrder())
		assert.Equal(t, openapi3.SecurityRequirements{{"bearer": {}}}, *document.Paths.Value("/users/{id}").Delete.Security)

		assert.Contains(t, client.Get("/docs").Body, "<title>Users")
		assert.Equal(t, 200, client.Get("/docs/swagger-ui.css").Status)
	}
}
