package web

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
)

// ErrEnded is the result of reading the body or changing the reply too late.
var ErrEnded = errors.New("web: the request has ended")

// The codes of the errors that Lamina raises itself.
const (
	CodeBadPath        = "bad_path"
	CodeParamTooLong   = "param_too_long"
	CodeBodyTooLarge   = "body_too_large"
	CodeBodyTimeout    = "body_timeout"
	CodeBodyIncomplete = "body_incomplete"
	CodeBodyEncoding   = "body_encoding"
	CodeBodyEmpty      = "body_empty"
	CodeBodySyntax     = "body_syntax"
	CodeMediaType      = "media_type"
	CodeValidation     = "validation"
)

// statusClientLeft is nginx's status for a request whose client went away. Only
// logs see it.
const statusClientLeft = 499

// Error is a failure that the client may be told about. Each style renders it
// in its own shape.
type Error struct {
	// Status is the HTTP status, from 400 to 599.
	Status int
	// Code is an optional stable name that clients can test for.
	Code string
	// Message is sent to the client. It defaults to the status's text.
	Message string
	// Cause is never sent. It is logged if Status is 500 or more.
	Cause error
}

// NewError returns an error with a status and a message for the client.
func NewError(status int, message string) *Error {
	return &Error{Status: status, Message: message}
}

// Error returns the message.
func (e *Error) Error() string {
	if e.Message == "" {
		return http.StatusText(e.Status)
	}
	return e.Message
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// HTTPStatus returns the status.
func (e *Error) HTTPStatus() int { return e.Status }

type statusError interface {
	error
	HTTPStatus() int
}

// AsError returns what the client may learn of err. The first error in its
// chain that has a method HTTPStatus() int decides the status, and below 500
// the message too. Anything else becomes an opaque 500 with err as its cause.
// The result always has a message.
func AsError(err error) *Error {
	status := http.StatusInternalServerError
	if known, ok := errors.AsType[statusError](err); ok {
		own, isOwn := known.(*Error)
		switch {
		case isOwn && own == nil, known.HTTPStatus() < 400, known.HTTPStatus() > 599:
		case isOwn && own.Message != "":
			return own
		case isOwn:
			return &Error{Status: own.Status, Code: own.Code, Message: own.Error(), Cause: own.Cause}
		case known.HTTPStatus() < 500:
			return &Error{Status: known.HTTPStatus(), Message: known.Error(), Cause: err}
		default:
			status = known.HTTPStatus()
		}
	}
	return &Error{Status: status, Message: http.StatusText(status), Cause: err}
}

// Fail prepares the reply for err: it drops the body and the headers that
// describe it, keeps the other headers, sets the status, and logs a fault of
// the server's own. The caller then writes the returned error in its shape.
//
// A context error counts as the cause of the request's context, so a timeout
// set with an [*Error] as its cause is answered with that error.
func (x *Exchange) Fail(err error) *Error {
	public := AsError(err)
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		public = x.explainCancellation(public)
	}
	x.mu.Lock()
	extras := x.more()
	repeated := extras.rendered == public
	extras.failure, extras.rendered = err, public
	if r := x.writable(); r != nil {
		r.discard()
		x.status = int16(public.Status)
	}
	x.mu.Unlock()
	if public.Status >= 500 && public.Cause != nil && !repeated {
		x.logError("request failed", public.Cause)
	}
	return public
}

func (x *Exchange) explainCancellation(public *Error) *Error {
	if public.Status != http.StatusInternalServerError {
		return public
	}
	cause := context.Cause(x.Context())
	if known, ok := errors.AsType[*Error](cause); ok {
		return AsError(known)
	}
	if errors.Is(cause, context.Canceled) {
		return &Error{Status: statusClientLeft, Message: "the request was cancelled", Cause: cause}
	}
	return public
}

// Err returns the error that was last passed to [Exchange.Fail], or nil.
func (x *Exchange) Err() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.extras == nil {
		return nil
	}
	return x.extras.failure
}

func (x *Exchange) logError(message string, err error) {
	attrs := []slog.Attr{slog.String("method", x.method), slog.String("path", x.Path()), slog.Any("error", err)}
	if p, ok := errors.AsType[*PanicError](err); ok {
		attrs = append(attrs, slog.String("stack", string(p.Stack)))
	}
	x.Logger().LogAttrs(x.Context(), slog.LevelError, message, attrs...)
}

// PanicError is a recovered panic. Whatever its value, it reaches the client as
// an opaque 500.
type PanicError struct {
	// Value is what was passed to panic.
	Value any
	// Stack is the stack of the goroutine that panicked.
	Stack []byte
}

// Error describes the panic's value.
func (e *PanicError) Error() string { return fmt.Sprint("panic: ", e.Value) }

// Recover turns a panic into a [*PanicError] in *err. It must be deferred.
func Recover(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{Value: value, Stack: debug.Stack()}
	}
}
