package fastify

import (
	"net/http"

	"github.com/lamina-http/lamina/servers/internal/reply"
	"github.com/lamina-http/lamina/web"
)

// ErrorHandler replies to an error or a panic. The status starts as the error's.
// If it returns an error or does not reply, the next outer handler takes over.
type ErrorHandler func(err error, req *Request) error

// SetErrorHandler answers the errors of the scope's routes. A failed check is a
// [*web.Error] with the code [web.CodeValidation] that wraps a *bodyparse.Error.
func (a *App) SetErrorHandler(h ErrorHandler) {
	if a.open("SetErrorHandler", h != nil) {
		a.onError = h
	}
}

// errorBody is what Fastify's clients expect of an error.
type errorBody struct {
	StatusCode int    `json:"statusCode"`
	Code       string `json:"code,omitempty"`
	Error      string `json:"error"`
	Message    string `json:"message"`
}

func (r *Request) fail(err error) {
	e := r.endpoint
	for _, hook := range e.hooks.onError {
		if failure := r.try(func() error { hook(r, err); return nil }); failure != nil {
			r.Log().Error("onError hook failed", "error", failure)
		}
	}
	for _, handle := range e.errorHandlers {
		r.x.DiscardReply()
		r.x.SetStatus(web.AsError(err).Status)
		failure := r.try(func() error { return handle(err, r) })
		if failure == nil && r.x.ReplyForm() != web.FormNone {
			r.x.Handled(err)
			return
		}
		if failure != nil {
			err = failure
		}
	}
	if render := e.server.shared.guestOnError; render != nil {
		render(r.x, err)
		return
	}
	public := r.x.Fail(err)
	body := errorBody{public.Status, reply.ValidText(r.code(public)), reply.StatusText(public.Status), reply.ValidText(public.Message)}
	// An error must get through even if it does not fit the route's schema for its status.
	if r.encode(body) != nil {
		_ = e.server.replies.Send(r.x, web.TypeJSON, body) // fails only once the request has ended
	}
}

func (r *Request) try(f func() error) (err error) {
	defer web.Recover(&err)
	return f()
}

// code returns Fastify's name for an error of Lamina's own.
func (r *Request) code(public *web.Error) string {
	switch public.Code {
	case web.CodeBadPath:
		return "FST_ERR_BAD_URL"
	case web.CodeParamTooLong:
		return "FST_ERR_MAX_PARAM_LENGTH"
	case web.CodeBodyTooLarge:
		return "FST_ERR_CTP_BODY_TOO_LARGE"
	case web.CodeBodyIncomplete:
		return "FST_ERR_CTP_INVALID_CONTENT_LENGTH"
	case web.CodeBodySyntax:
		return "FST_ERR_CTP_INVALID_JSON_BODY"
	case web.CodeMediaType:
		return "FST_ERR_CTP_INVALID_MEDIA_TYPE"
	case web.CodeBodyEmpty:
		if r.x.Header("Content-Type") != "" {
			return "FST_ERR_CTP_EMPTY_JSON_BODY"
		}
		fallthrough
	case web.CodeValidation:
		return "FST_ERR_VALIDATION"
	}
	return public.Code
}

func defaultNotFound(req *Request) error {
	return req.endpoint.server.replies.Send(req.x, web.TypeJSON, struct {
		Message    string `json:"message"`
		Error      string `json:"error"`
		StatusCode int    `json:"statusCode"`
	}{reply.ValidText("Route " + req.Method() + ":" + req.URL() + " not found"), "Not Found", http.StatusNotFound})
}
