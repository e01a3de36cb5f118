// Package peers holds the servers, routers and codecs that Lamina is measured beside. It is not API.
//
// It is a module of its own, so that Lamina's users do not inherit these dependencies. peers.json lists the
// servers for "lamina bench", and README.md says how each is set up.
package peers
