// Package adapters holds no code. Its subpackages run a web.Handler on an engine:
// fast on fasthttp, nethttp on net/http, and memory on none, for tests. The tests
// here are the behaviour that all of them must share.
package adapters
