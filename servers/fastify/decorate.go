package fastify

import "github.com/lamina-http/lamina/web"

// Decorate gives the scope, and the plugins within it, a value under a key. To
// put a value on one request, use the key's own Set method.
func Decorate[T any](app *App, key *web.Key[T], value T) {
	if !app.open("Decorate", key != nil) {
		return
	}
	if _, taken := app.decorations[key]; taken {
		app.mistake("this scope already has the decoration %q; remove one, or add the other in a plugin", key)
		return
	}
	if app.decorations == nil {
		app.decorations = map[any]any{}
	}
	app.decorations[key] = value
}

// Decoration returns the value of the nearest scope that has the key. In a
// handler, the scope is [Request.App].
func Decoration[T any](app *App, key *web.Key[T]) (value T, found bool) {
	for ; app != nil; app = app.parent {
		if stored, ok := app.decorations[key]; ok {
			value, _ = stored.(T) // fails only for a nil interface value
			return value, true
		}
	}
	return value, false
}

// WithConfig gives a route a value under a key, for hooks to read with [Config].
func WithConfig[T any](key *web.Key[T], value T) RouteOption {
	return func(o *routeOptions) {
		if o.config == nil {
			o.config = map[any]any{}
		}
		o.config[key] = value
	}
}

// Config returns the value that the request's route has under a key.
func Config[T any](req *Request, key *web.Key[T]) (value T, found bool) {
	stored, found := req.endpoint.route.options.config[key]
	value, _ = stored.(T)
	return value, found
}
