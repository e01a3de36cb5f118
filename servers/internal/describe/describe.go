// Package describe turns the typed routes of the Fastify and Nest styles into
// an OpenAPI document.
package describe

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"

	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/setup"
	"github.com/lamina-http/lamina/servers/internal/syntax"
	"github.com/lamina-http/lamina/servers/openapi"
)

// Notes is what a route's options say for documentation only.
type Notes struct {
	ID, Summary, Description string
	Tags                     []string
	Security                 []openapi.Requirement
	Deprecated, Hidden       bool
}

// Route is a compiled route.
type Route struct {
	Notes
	Site setup.Site
	// Method may be router.AnyMethod, and Pattern is in the router's syntax.
	Method, Pattern string
	Input           bind.Description
	// MediaTypes lists the types of body that custom parsers read.
	MediaTypes []string
	// Status and Output are the handler's usual reply. Output may be nil for none.
	Status int
	Output reflect.Type
	// ContentType, if set, is that of the usual reply.
	ContentType string
	// Responses holds the schemas declared for "200", "2xx" or "default". They
	// take the place of Output and Error for the statuses that they cover.
	Responses map[string]*schema.Schema
	// Error is the style's shape of an error, or nil if the app has its own.
	Error *schema.Schema
}

// Document returns the document for the routes that are not hidden. It leaves
// out methods that OpenAPI 3.1 does not have.
func Document(info openapi.Info, routes []Route) ([]byte, error) {
	var operations []openapi.Operation
	var mistakes []error
	outputs := outputs{}
	taken := map[[2]string]bool{}
	for _, r := range routes {
		taken[[2]string{r.Method, r.Pattern}] = true
	}
	for _, r := range routes {
		if r.Hidden {
			continue
		}
		more, err := r.operations(outputs)
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s: %s %s: %w", r.Site, r.Method, r.Pattern, err))
		}
		// A route for all methods yields to one for a single method.
		operations = append(operations, slices.DeleteFunc(more, func(op openapi.Operation) bool {
			return r.Method == router.AnyMethod && taken[[2]string{op.Method, r.Pattern}]
		})...)
	}
	document, err := openapi.Build(info, operations)
	if err = errors.Join(append(mistakes, err)...); err != nil {
		return nil, err
	}
	return document, nil
}

func (r *Route) operations(outputs outputs) (operations []openapi.Operation, err error) {
	paths, err := syntax.OpenAPI(r.Pattern)
	if err != nil {
		return nil, err
	}
	responses, err := r.responses(outputs)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		for _, method := range r.methods() {
			op := openapi.Operation{Method: method, Path: path, Source: r.Site.String(), ID: r.ID, Summary: r.Summary,
				Description: r.Description, Tags: r.Tags, Deprecated: r.Deprecated, Security: r.Security,
				Parameters: parameters(r.Input, path), Responses: responses}
			nameWildcard(&op)
			if len(operations) > 0 && op.ID != "" {
				op.ID += "_" + strconv.Itoa(len(operations)+1)
			}
			if body := r.Input.Body; body != nil && (method != http.MethodGet || r.Method == method) {
				op.Body, op.BodyRequired = bodyContent(body, r.MediaTypes), !body.Optional()
			}
			operations = append(operations, op)
		}
	}
	return operations, nil
}

func (r *Route) methods() []string {
	usual := []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	switch {
	case r.Method == router.AnyMethod:
		return usual
	case slices.Contains(append(usual, http.MethodHead, http.MethodOptions, http.MethodTrace), r.Method):
		return []string{r.Method}
	}
	return nil
}
