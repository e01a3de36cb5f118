package openapi_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/openapi"
)

type (
	schemes    = map[string]openapi.SecurityScheme
	flows      = map[string]openapi.OAuthFlow
	operations = []openapi.Operation
)

func replying(s *schema.Schema) map[string]openapi.Content {
	return map[string]openapi.Content{"2xx": {"application/json": s}}
}

func TestAnIndependentLibraryAcceptsTheDocument(t *testing.T) {
	info := openapi.Info{Title: "T", Version: "1", Servers: []openapi.Server{{URL: "/v1"}}, Tags: []openapi.Tag{{Name: "a"}},
		SecuritySchemes: schemes{
			"bearer": openapi.Bearer(""), "basic": openapi.Basic(), "key": openapi.APIKey(openapi.InCookie, "k"),
			"oauth": {Type: "oauth2", Flows: flows{"password": {TokenURL: "https://id.example/token"}}},
			"oidc":  {Type: "openIdConnect", OpenIDConnectURL: "https://id.example/config"},
		}}
	text, object := &schema.Schema{Name: "Item", Types: schema.TypeString}, &schema.Schema{Name: "Item", Types: schema.TypeObject}
	list := operations{
		{Method: "GET", Path: "/items/{id}", Responses: replying(text), Security: []openapi.Requirement{{"oauth": nil}},
			Parameters: []openapi.Parameter{{Name: "filter", In: openapi.InQuery, Schema: object}}},
		{Method: "put", Path: "/items/{key}", Responses: replying(object), Body: openapi.Content{"image/png": nil}},
	}
	data, err := openapi.Build(info, list)
	require.NoError(t, err)
	document, err := openapi3.NewLoader().LoadFromData(data)
	require.NoError(t, err)
	require.NoError(t, document.Validate(t.Context()))

	require.Equal(t, []string{"/items/{id}"}, slices.Sorted(maps.Keys(document.Paths.Map())), "templates of one shape share a path")
	item := document.Paths.Value("/items/{id}")
	assert.NotNil(t, item.Put.Parameters.GetByInAndName("path", "id"))
	assert.Equal(t, "deepObject", item.Get.Parameters.GetByInAndName("query", "filter").Style)
	assert.Equal(t, []string{"Item", "Item_2"}, slices.Sorted(maps.Keys(document.Components.Schemas)))
	again, err := openapi.Build(info, list)
	require.NoError(t, err)
	assert.Equal(t, string(data), string(again))
}

func TestMistakesAreNamed(t *testing.T) {
	for want, list := range map[string]operations{
		"a.go:1: QUERY /: OpenAPI 3.1 has no such method": {{Method: "QUERY", Path: "/", Source: "a.go:1"}},
		"must start with a slash":                         {{Method: "GET", Path: "a"}},
		"name each parameter once":                        {{Method: "GET", Path: "/{a}/{a}"}},
		"cannot tell it from GET /{a}":                    {{Method: "GET", Path: "/{a}"}, {Method: "GET", Path: "/{b}"}},
		`"x" is also that of GET /a`:                      {{Method: "GET", Path: "/a", ID: "x"}, {Method: "GET", Path: "/b", ID: "x"}},
		`"20" is no response status`:                      {{Method: "GET", Path: "/", Responses: map[string]openapi.Content{"20": nil}}},
		`"id" is not in the path's template`:              {{Method: "GET", Path: "/", Parameters: []openapi.Parameter{{Name: "id", In: openapi.InPath}}}},
		`"jwt" is unknown`:                                {{Method: "GET", Path: "/", Security: []openapi.Requirement{{"jwt": nil}}}},
	} {
		_, err := openapi.Build(openapi.Info{Title: "T", Version: "1"}, list)
		assert.ErrorContains(t, err, want)
	}
	_, err := openapi.Build(openapi.Info{SecuritySchemes: schemes{
		"a b": openapi.Basic(), "key": openapi.APIKey(openapi.InPath, "k"), "oauth": {Type: "oauth2", Flows: flows{"implicit": {}}},
	}}, nil)
	for _, want := range []string{"a Title and a Version", `"a b" needs a name`, `"key" needs a Name`, `"oauth" needs an AuthorizationURL`} {
		assert.ErrorContains(t, err, want)
	}
}
