package fastify

import (
	"errors"
	"maps"
	"slices"

	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/describe"
	"github.com/lamina-http/lamina/servers/openapi"
)

// OpenAPI returns the whole application's OpenAPI 3.1 document as JSON, written
// from the schemas that check its requests and filter its replies. It may be
// called before or after [App.Build], needs no server and freezes nothing.
func (a *App) OpenAPI(info openapi.Info) ([]byte, error) {
	s, err := a.shared.current()
	if err != nil {
		return nil, err
	}
	errorShape, err := schema.For[errorBody]()
	if err != nil {
		return nil, err
	}
	errorShape = new(*errorShape)
	errorShape.Name = "HTTPError"
	var routes []describe.Route
	for _, e := range s.endpoints {
		if !e.route.mounted {
			routes = append(routes, e.describe(errorShape))
		}
	}
	return describe.Document(info, routes)
}

// current returns the built application, or else a throwaway build of it.
func (sh *shared) current() (*server, error) {
	sh.building.Lock()
	defer sh.building.Unlock()
	if sh.built != nil {
		return sh.built, sh.built.mistakes.Err()
	}
	s := sh.compile()
	return s, errors.Join(sh.mistakes.Err(), s.mistakes.Err())
}

func (e *endpoint) describe(errorShape *schema.Schema) describe.Route {
	r := describe.Route{Notes: e.route.options.notes, Site: e.route.site, Method: e.route.method, Pattern: e.pattern,
		Input: e.input, Status: e.route.options.status, Output: e.output, ContentType: e.route.options.contentType,
		Responses: map[string]*schema.Schema{}}
	for _, mediaType := range slices.Sorted(maps.Keys(e.parsers)) {
		if mediaType == otherMediaTypes {
			mediaType = "*/*"
		}
		r.MediaTypes = append(r.MediaTypes, mediaType)
	}
	for _, response := range e.responses {
		r.Responses[response.name] = response.schema
	}
	if len(e.errorHandlers) == 0 {
		r.Error = errorShape
	}
	return r
}

// WithSummary gives the route a line of description in the OpenAPI document.
func WithSummary(summary string) RouteOption {
	return func(o *routeOptions) { o.notes.Summary = summary }
}

// WithDescription describes the route at length, in CommonMark.
func WithDescription(description string) RouteOption {
	return func(o *routeOptions) { o.notes.Description = description }
}

// WithTags puts the route in groups of the OpenAPI document.
func WithTags(tags ...string) RouteOption {
	return func(o *routeOptions) { o.notes.Tags = append(o.notes.Tags, tags...) }
}

// WithOperationID gives the route the unique name that generated clients use.
func WithOperationID(id string) RouteOption { return func(o *routeOptions) { o.notes.ID = id } }

// WithSecurity says that the route needs a scheme of [openapi.Info], with any
// scopes. Each use adds an alternative. It only describes, and guards nothing.
func WithSecurity(scheme string, scopes ...string) RouteOption {
	return func(o *routeOptions) {
		o.notes.Security = append(o.notes.Security, openapi.Requirement{scheme: scopes})
	}
}

// WithDeprecated marks the route as deprecated in the OpenAPI document.
func WithDeprecated() RouteOption { return func(o *routeOptions) { o.notes.Deprecated = true } }

// WithHidden leaves the route out of the OpenAPI document.
func WithHidden() RouteOption { return func(o *routeOptions) { o.notes.Hidden = true } }
