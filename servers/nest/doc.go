// Package nest is the NestJS programming model: modules, constructor injection
// and controllers, with guards, interceptors, pipes and filters. It runs on the
// Express or the Fastify style, whose routing and body limit it takes over.
//
// Plain functions stand in for decorators. A provider is a constructor, whose
// parameters are its dependencies. A route is a controller's method, with an
// input struct as in package fastify. Methods, guards and the like are named by
// type, not bound to an instance, so any of them can be request-scoped.
//
// A request passes middleware, guards, interceptors, pipes, the handler and the
// interceptors again; an error goes to one filter.
package nest
