package nest

import (
	"reflect"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/servers/internal/describe"
	"github.com/lamina-http/lamina/servers/openapi"
)

// documentation is what the options of a route and the levels above it say for [App.OpenAPI].
type documentation struct {
	describe.Notes
	responses []response
}

type response struct {
	status string
	typ    reflect.Type
}

// refined returns d with what an inner level says.
func (d documentation) refined(inner documentation) documentation {
	d.ID, d.Summary, d.Description = inner.ID, inner.Summary, inner.Description
	d.Deprecated, d.Hidden = d.Deprecated || inner.Deprecated, d.Hidden || inner.Hidden
	d.Tags = append(slices.Clip(d.Tags), inner.Tags...)
	d.responses = append(slices.Clip(d.responses), inner.responses...)
	if inner.Security != nil {
		d.Security = inner.Security
	}
	return d
}

func note(name string, levels level, write func(*documentation)) Option {
	return newOption(name, levels, func(d *declaration) { write(&d.docs) })
}

// WithSummary gives a route its one-line summary in the OpenAPI document.
func WithSummary(summary string) Option {
	return note("WithSummary", routeLevel, func(d *documentation) { d.Summary = summary })
}

// WithDescription describes a route in the OpenAPI document, in CommonMark.
func WithDescription(description string) Option {
	return note("WithDescription", routeLevel, func(d *documentation) { d.Description = description })
}

// WithOperationID gives a route a name, which must be unique in the OpenAPI document.
func WithOperationID(id string) Option {
	return note("WithOperationID", routeLevel, func(d *documentation) { d.ID = id })
}

// WithTags puts a route, or those of a controller, into groups in the OpenAPI document.
func WithTags(tags ...string) Option {
	return note("WithTags", controllerLevel|routeLevel, func(d *documentation) { d.Tags = append(d.Tags, tags...) })
}

// WithDeprecated marks a route, or those of a controller, as deprecated in the OpenAPI document.
func WithDeprecated() Option {
	return note("WithDeprecated", controllerLevel|routeLevel, func(d *documentation) { d.Deprecated = true })
}

// WithHidden leaves a route, or those of a controller, out of the OpenAPI document.
func WithHidden() Option {
	return note("WithHidden", controllerLevel|routeLevel, func(d *documentation) { d.Hidden = true })
}

// WithSecurity documents that a request must meet one of [openapi.Info]'s
// security schemes. It enforces nothing: a guard does that. Several at one level
// are alternatives, and replace those of the levels above.
func WithSecurity(scheme string, scopes ...string) Option {
	return note("WithSecurity", anyLevel, func(d *documentation) {
		d.Security = append(d.Security, openapi.Requirement{scheme: scopes})
	})
}

// WithResponseType documents that replies of a status ("404"), a class ("4xx")
// or all other errors ("default") hold a T, as an interceptor or a filter may
// arrange. It does not change how they are written.
func WithResponseType[T any](status string) Option {
	status = strings.ToLower(status)
	sound := status == "default" || len(status) == 3 && status[0] >= '1' && status[0] <= '5' &&
		(status[1:] == "xx" || strings.Trim(status, "0123456789") == "")
	return note("WithResponseType", anyLevel, func(d *documentation) {
		d.responses = append(d.responses, response{status, reflect.TypeFor[T]()})
	}).needing(sound, `a status such as "404", a class such as "4xx", or "default"`)
}
