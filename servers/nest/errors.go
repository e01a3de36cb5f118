package nest

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/servers/internal/bind"
	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

// errorBody is what Nest's clients expect of an error. The message is a string,
// or a list of them for a failed check.
type errorBody[Message string | []string] struct {
	Message    Message `json:"message"`
	Error      string  `json:"error,omitempty"`
	StatusCode int     `json:"statusCode"`
}

// fail lets the first filter that fits answer err, or gives the default answer.
func (e *endpoint) fail(x *web.Exchange, err error) {
	c := ExecutionContext{x: x, route: e}
	for _, filter := range slices.Backward(e.enhancers[filterRole]) {
		if !filter.fits(err) {
			continue
		}
		failure := filter.answer(c, err)
		if failure == nil && x.ReplyForm() != web.FormNone {
			x.Handled(err)
			return
		}
		if failure != nil {
			err = failure
		}
		break
	}
	public := x.Fail(err)
	_ = c.JSON(public.Status, describe(public)) // fails only once the request has ended
}

func (e *enhancer) answer(c ExecutionContext, cause error) (err error) {
	defer web.Recover(&err)
	filter, err := e.instance(c.x)
	if err != nil {
		return err
	}
	c.x.DiscardReply()
	c.x.SetStatus(web.AsError(cause).Status)
	return e.catch(filter, cause, c)
}

func describe(public *web.Error) any {
	title := reply.StatusText(public.Status)
	if fault, ok := errors.AsType[*bind.Fault](public); ok && public.Code == web.CodeValidation {
		var messages []string
		for _, violation := range fault.All() {
			field := strings.ReplaceAll(strings.TrimPrefix(violation.Pointer, "/"), "/", ".")
			if field == "" {
				field = string(fault.Location)
			}
			messages = append(messages, reply.ValidText(field+" "+violation.Message))
		}
		return errorBody[[]string]{messages, title, public.Status}
	}
	switch {
	case public.Message != http.StatusText(public.Status):
		return errorBody[string]{reply.ValidText(public.Message), title, public.Status}
	case public.Status == http.StatusInternalServerError && public.Cause != nil:
		return struct {
			StatusCode int    `json:"statusCode"`
			Message    string `json:"message"`
		}{public.Status, "Internal server error"}
	}
	return errorBody[string]{Message: title, StatusCode: public.Status}
}

func (a *App) notFound(x *web.Exchange) error {
	if a.preflights != nil && x.Method() == http.MethodOptions {
		if asked := x.Header("Access-Control-Request-Method"); asked != "" {
			if h, err := a.preflights.Find(asked, x.Path(), nil); err == nil {
				return h.Serve(x)
			}
		}
	}
	return a.cannot(x)
}

func (*App) cannot(x *web.Exchange) error {
	return web.NewError(http.StatusNotFound, "Cannot "+x.Method()+" "+x.Target())
}
