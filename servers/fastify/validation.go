package fastify

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/internal/pointer"
	"github.com/lamina-http/lamina/schema"
	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/web"
)

// ValidationError is a request that broke its route's schemas. Error hooks and
// handlers find it with errors.As, inside a [*web.Error] with status 400.
type ValidationError struct {
	// Part is "params", "querystring", "headers", "cookies" or "body".
	Part string
	// Faults has the JSON Pointer and the rule of each fault. There is one, unless
	// [WithParserOptions] has passed on bodyparse.WithMaxErrors.
	Faults []*bodyparse.Error
}

// Error words the faults as Fastify does, as in "body/age must be >= 0".
func (e *ValidationError) Error() string {
	sentences := make([]string, len(e.Faults))
	for i, fault := range e.Faults {
		sentences[i] = e.Part + asAjv(fault)
	}
	return strings.Join(sentences, ", ")
}

// reword gives a failed check the form that Fastify's clients know. Other errors pass through.
func (r *Request) reword(err error) error {
	public, _ := err.(*web.Error) //nolint:errorlint // one that a user has wrapped is theirs
	if public == nil {
		return err
	}
	var failed *ValidationError
	if fault, ok := public.Cause.(*bind.Fault); ok { //nolint:errorlint // as above
		failed = &ValidationError{string(fault.Location), fault.All()}
	} else if public.Code == web.CodeBodyEmpty && r.x.Header("Content-Type") == "" {
		failed = &ValidationError{string(bind.LocationBody), []*bodyparse.Error{missingBody(r.endpoint.input.Body)}}
	} else {
		return err
	}
	return &web.Error{Status: public.Status, Code: web.CodeValidation, Message: failed.Error(), Cause: failed}
}

func missingBody(body *bind.Body) *bodyparse.Error {
	var s *schema.Schema
	if body != nil {
		s = body.Schema()
	}
	for ; s != nil; s = s.Ref {
		if s.Types != 0 {
			return &bodyparse.Error{Status: http.StatusBadRequest, Rule: "type", Message: "must be of type " + s.Types.String()}
		}
	}
	return &bodyparse.Error{Status: http.StatusBadRequest, Rule: bodyparse.RuleEmpty, Message: "must be present"}
}

// asAjv returns a fault's place and cause in the words of Fastify's validator.
// Ajv places a missing or unknown property at its object. A fault that Ajv does
// not have, such as a number too large for its field, keeps its own words.
func asAjv(fault *bodyparse.Error) string {
	slash := strings.LastIndexByte(fault.Pointer, '/')
	object, name := fault.Pointer[:max(slash, 0)], ""
	if last, _ := pointer.Split(fault.Pointer[len(object):]); len(last) == 1 {
		name = last[0]
	}
	switch fault.Rule {
	case "required":
		return object + " must have required property '" + name + "'"
	case "additionalProperties":
		return object + " must NOT have additional properties: '" + name + "'"
	case "items", "additionalItems":
		if fault.Message == "is not allowed" { // the first item past a closed tuple
			return object + " must NOT have more than " + name + " items"
		}
	case "dependentRequired":
		if cause, err := strconv.Unquote(strings.TrimSuffix(strings.TrimPrefix(fault.Message, "is required when "), " is present")); err == nil {
			return object + " must have property " + name + " when property " + cause + " is present"
		}
	}
	return fault.Pointer + " " + ajvCause(fault.Rule, fault.Message)
}

func ajvCause(rule, message string) string {
	// Each pair is the start of our message, which the rule's argument follows, and Ajv's format.
	var ours, theirs string
	switch rule {
	case "enum":
		return "must be equal to one of the allowed values"
	case "const":
		return "must be equal to constant"
	case "anyOf":
		return "must match a schema in anyOf"
	case "oneOf":
		return "must match exactly one schema in oneOf"
	case "not":
		return "must NOT be valid"
	case "uniqueItems":
		var earlier, later int
		if _, err := fmt.Sscanf(message, "must not repeat an item, but items %d and %d", &earlier, &later); err == nil {
			return fmt.Sprintf("must NOT have duplicate items (items ## %d and %d are identical)", later, earlier)
		}
	case "type":
		if types, ok := strings.CutPrefix(message, "must be of type "); ok {
			types, _, _ = strings.Cut(types, ",")
			return "must be " + strings.ReplaceAll(strings.TrimSuffix(types, " or null"), " or ", ",")
		}
	case "minLength", "maxLength":
		return ajvSize(message, "characters")
	case "minItems", "maxItems":
		return ajvSize(message, "items")
	case "minProperties", "maxProperties":
		return ajvSize(message, "properties")
	case "minimum":
		ours, theirs = "must be at least ", "must be >= %s"
	case "maximum":
		ours, theirs = "must be at most ", "must be <= %s"
	case "exclusiveMinimum":
		ours, theirs = "must be greater than ", "must be > %s"
	case "exclusiveMaximum":
		ours, theirs = "must be less than ", "must be < %s"
	case "multipleOf":
		ours, theirs = "must be a multiple of ", "must be multiple of %s"
	case "pattern":
		ours, theirs = "must match the pattern ", `must match pattern "%s"`
	case "format":
		message, _, _ = strings.Cut(message, ", such as ")
		ours, theirs = "must be a valid ", `must match format "%s"`
	}
	if argument, ok := strings.CutPrefix(message, ours); ok && ours != "" {
		return fmt.Sprintf(theirs, argument)
	}
	return message
}

func ajvSize(message, unit string) string {
	var side, ownUnit string
	var bound int
	if _, err := fmt.Sscanf(message, "must have at %s %d %s", &side, &bound, &ownUnit); err != nil || ownUnit == "bytes" {
		return message
	}
	if side == "least" {
		return fmt.Sprintf("must NOT have fewer than %d %s", bound, unit)
	}
	return fmt.Sprintf("must NOT have more than %d %s", bound, unit)
}
