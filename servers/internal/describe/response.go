package describe

import (
	"cmp"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/openapi"
)

const (
	typeJSON = "application/json"
	typeText = "text/plain"
)

// outputs holds the content that each type of reply is written as.
type outputs map[reflect.Type]openapi.Content

func (o outputs) content(t reflect.Type) (openapi.Content, error) {
	switch t {
	case nil, reflect.TypeFor[struct{}]():
		return nil, nil
	case reflect.TypeFor[string]():
		return openapi.Content{typeText: {Types: schema.TypeString}}, nil
	case reflect.TypeFor[[]byte]():
		return openapi.Content{"application/octet-stream": nil}, nil
	}
	if o[t] == nil {
		s, err := schema.ForType(t)
		if err != nil {
			return nil, err
		}
		o[t] = jsonContent(s)
	}
	return o[t], nil
}

func jsonContent(s *schema.Schema) openapi.Content {
	if s == nil {
		return nil
	}
	return openapi.Content{typeJSON: s}
}

func (r *Route) responses(outputs outputs) (map[string]openapi.Content, error) {
	responses := map[string]openapi.Content{"default": jsonContent(r.Error)}
	for status, s := range r.Responses {
		responses[status] = jsonContent(s)
	}
	for _, status := range r.refusals() {
		responses[strconv.Itoa(status)] = jsonContent(cmp.Or(r.declared(status), r.Error))
	}
	status := cmp.Or(r.Status, http.StatusOK)
	usual := jsonContent(r.declared(status))
	if usual == nil || r.Output == reflect.TypeFor[string]() || r.Output == reflect.TypeFor[[]byte]() {
		var err error
		if usual, err = outputs.content(r.Output); err != nil {
			return nil, err
		}
	}
	if mediaType, _, _ := strings.Cut(r.ContentType, ";"); mediaType != "" {
		s := cmp.Or(usual[typeJSON], usual[typeText])
		if bodyparse.MediaKind(mediaType) == bodyparse.KindJSON {
			s = cmp.Or(r.declared(status), usual[typeJSON])
		}
		usual = openapi.Content{mediaType: s}
	}
	// A handler that sets its own status may never send 200, whose type would then be private.
	if r.Status != 0 || r.declared(status) != nil || !r.declaresSuccess() {
		responses[strconv.Itoa(status)] = usual
	}
	for _, bodiless := range []string{"204", "205", "304"} {
		if _, listed := responses[bodiless]; listed {
			responses[bodiless] = nil
		}
	}
	return responses, nil
}

// declared returns the narrowest of the route's schemas that covers a status.
func (r *Route) declared(status int) *schema.Schema {
	code := strconv.Itoa(status)
	return cmp.Or(r.Responses[code], r.Responses[code[:1]+"xx"], r.Responses["default"])
}

func (r *Route) declaresSuccess() bool {
	for status := range r.Responses {
		if status[0] == '2' {
			return true
		}
	}
	return false
}

// refusals returns the statuses with which a request can fail before its handler.
func (r *Route) refusals() (statuses []int) {
	if r.Input != (bind.Description{}) {
		statuses = append(statuses, http.StatusBadRequest)
	}
	if len(r.Security) > 0 {
		statuses = append(statuses, http.StatusUnauthorized)
	}
	if body := r.Input.Body; body != nil {
		statuses = append(statuses, http.StatusRequestEntityTooLarge)
		if body.Schema() != nil {
			statuses = append(statuses, http.StatusUnsupportedMediaType)
		}
	}
	return statuses
}
