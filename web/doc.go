// Package web is the seam between Lamina's four styles and its engines.
//
// A [Handler] receives an [Exchange]. The request is read from the engine on
// demand. The reply is data, which the engine sends once the whole chain has
// returned, so a [Middleware] may still change it. Middleware written against
// this package runs in every style on every engine.
//
// Every string that an Exchange returns is the caller's to keep. An Exchange
// may be used from several goroutines and may be kept past its handler: it then
// shows no headers, and reading its body or replying fails with [ErrEnded].
//
// [Source], [Dispatch] and [Reply] are for the authors of adapters, and [State]
// and [Allocator] for the authors of styles. Applications need none of them.
package web
