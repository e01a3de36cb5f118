package nest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/describe"
	"github.com/lamina-http/lamina/servers/openapi"
	"github.com/lamina-http/lamina/web"
)

// errorSchema describes what bodyOf returns for a *web.Error.
const errorSchema = `{
	"type": "object",
	"properties": {
		"message": {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]},
		"error": {"type": "string"},
		"statusCode": {"type": "integer"},
		"errorCode": {"type": "string"}
	},
	"required": ["message", "statusCode"]
}`

// OpenAPI returns the OpenAPI 3.1 document of the controllers' routes as JSON,
// from the types that check their requests and write their replies. The app need
// not be built or served.
func (a *App) OpenAPI(info openapi.Info) ([]byte, error) {
	usualError, err := schema.Parse([]byte(errorSchema))
	if err != nil {
		return nil, err
	}
	usualError.Name = "HTTPError"
	routes := make([]describe.Route, len(a.endpoints))
	for i, e := range a.endpoints {
		if routes[i], err = e.describe(usualError); err != nil {
			return nil, fmt.Errorf("%s: %s %s: %w", e.route.site, e.route.method, e.pattern, err)
		}
	}
	return describe.Document(info, routes)
}

func (e *endpoint) describe(usualError *schema.Schema) (r describe.Route, err error) {
	r = describe.Route{Notes: e.docs.Notes, Site: e.route.site, Method: e.route.method, Pattern: e.translated,
		Input: e.reads(), Status: e.status, Output: e.output, Responses: map[string]*schema.Schema{}}
	for _, field := range e.headers {
		if strings.EqualFold(field.Name, "Content-Type") {
			r.ContentType = field.Value
		}
	}
	refusal := web.NewError(http.StatusForbidden, "")
	if !slices.ContainsFunc(e.enhancers[filterRole], func(filter *enhancer) bool { return filter.fits(refusal) }) {
		r.Error = usualError
	}
	for _, response := range e.docs.responses {
		if r.Responses[response.status], err = schema.ForType(response.typ); err != nil {
			return r, err
		}
	}
	if len(e.enhancers[guardRole]) > 0 {
		r.Responses["403"] = cmp.Or(r.Responses["403"], r.Responses["4xx"], r.Responses["default"], r.Error)
	}
	// "default" covers the errors, while the handler's own type still describes its success.
	if other := r.Responses["default"]; other != nil {
		r.Error = other
		delete(r.Responses, "default")
	}
	return r, nil
}
