// Package fastify is the Fastify programming model: typed handlers, schemas
// compiled at set-up, hooks at each stage of a request, and plugins that keep
// what they add to themselves.
//
// A [Handler] takes an input struct and returns its reply. Fields tagged path,
// query, header or cookie, and a field named Body, are filled and checked before
// it runs. The same schemas give the app its OpenAPI document.
//
// A request passes through middleware, onRequest, preParsing, parsing,
// preValidation, checking, preHandler, the handler, preSerialization and onSend.
// Once the reply has been sent, onResponse runs.
//
// Patterns are Fastify's: "/users/:id", "/users/:id?", `/posts/:year(\d+)` and
// "/files/*". The most specific route wins, and letter case and a trailing slash matter.
package fastify
