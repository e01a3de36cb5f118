package web

import "errors"

// Handled records that an application's own error handler has answered err, so
// that [Exchange.Err] reports it. It logs a panic, and an unknown error that
// was answered with a status of 500 or more.
func (x *Exchange) Handled(err error) {
	public := AsError(err)
	x.mu.Lock()
	extras := x.more()
	repeated := extras.rendered == public
	extras.failure, extras.rendered = err, public
	status := x.status
	x.mu.Unlock()
	_, panicked := errors.AsType[*PanicError](err)
	if !repeated && (panicked || status >= 500 && public.Status >= 500 && public.Cause != nil) {
		x.logError("request failed", public.Cause)
	}
}
