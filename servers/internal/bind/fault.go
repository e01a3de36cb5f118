package bind

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/lamina-http/lamina/bodyparse"
	"github.com/lamina-http/lamina/router"
	"github.com/lamina-http/lamina/web"
)

// Location is a part of a request, named as Fastify names it.
type Location string

// The parts of a request.
const (
	LocationPath   Location = "params"
	LocationQuery  Location = "querystring"
	LocationHeader Location = "headers"
	LocationCookie Location = "cookies"
	LocationBody   Location = "body"
)

// Fault is the cause of a *web.Error with the code web.CodeValidation.
type Fault struct {
	Location Location
	Detail   *bodyparse.Error
}

// All returns the first violation and the further ones.
func (f *Fault) All() []*bodyparse.Error {
	return append([]*bodyparse.Error{f.Detail}, f.Detail.More...)
}

func (f *Fault) Error() string {
	var lines []string
	for _, violation := range f.All() {
		lines = append(lines, string(f.Location)+violation.Pointer+" "+violation.Message)
	}
	return strings.Join(lines, ", ")
}

func (f *Fault) Unwrap() error { return f.Detail }

// Explain turns an error of bodyparse into a *web.Error with a stable code.
// Other errors, nil among them, pass through.
func Explain(location Location, err error) error {
	detail, ok := errors.AsType[*bodyparse.Error](err)
	if !ok {
		return err
	}
	public := &web.Error{Status: detail.Status, Message: string(location) + strings.TrimPrefix(detail.Error(), "body"), Cause: detail}
	switch detail.Rule {
	case bodyparse.RuleRead:
		// The exchange's reader has already said what went wrong, or it is the server's fault.
		if detail.Err != nil {
			return detail.Err
		}
	case bodyparse.RuleSize:
		public.Code = web.CodeBodyTooLarge
	case bodyparse.RuleEmpty:
		public.Code = web.CodeBodyEmpty
	case bodyparse.RuleMediaType:
		public.Code = web.CodeMediaType
	case bodyparse.RuleEncoding:
		public.Code = web.CodeBodyEncoding
	case bodyparse.RuleSyntax, bodyparse.RuleDepth, bodyparse.RuleKeys, bodyparse.RuleCharset:
		if location == LocationBody {
			public.Code = web.CodeBodySyntax
			break
		}
		fallthrough
	default:
		fault := &Fault{location, detail}
		public.Code, public.Message, public.Cause = web.CodeValidation, fault.Error(), fault
	}
	return public
}

// Unsupported returns the 415 error for a body of that type.
func Unsupported(contentType string) *web.Error {
	message := fmt.Sprintf("this route does not read bodies of type %q", contentType)
	if contentType == "" {
		message = "the request has a body but no Content-Type"
	}
	return &web.Error{Status: http.StatusUnsupportedMediaType, Code: web.CodeMediaType, Message: message}
}

func codecFault(err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*web.Error](err); ok {
		return known
	}
	return &web.Error{Status: http.StatusBadRequest, Code: web.CodeBodySyntax, Message: "body: " + err.Error(), Cause: err}
}

// PathError returns the reply to a path that the router refused for another
// reason than that no route matches it.
func PathError(err error) *web.Error {
	if errors.Is(err, router.ErrParamTooLong) {
		return &web.Error{Status: http.StatusRequestURITooLong, Code: web.CodeParamTooLong, Message: "a path parameter is too long", Cause: err}
	}
	return &web.Error{Status: http.StatusBadRequest, Code: web.CodeBadPath, Message: "the path has a broken percent escape or is not UTF-8", Cause: err}
}
