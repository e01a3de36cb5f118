// Package auth is the example's module for tokens and roles. It is not API.
package auth

import (
	"github.com/lamina-http/lamina/servers/nest"
	"github.com/lamina-http/lamina/web/middleware/jwt"
)

// Scheme names the tokens in the OpenAPI document.
const Scheme = "bearer"

// Role names the role that a route needs.
var Role = nest.NewMetadata[string]("role")

// Module returns the module, configured with the key that signs tokens.
func Module(secret []byte) *nest.Module {
	return &nest.Module{
		Name:   "auth",
		Global: true,
		Providers: []nest.Provider{
			nest.Value(jwt.Config{Secret: secret}),
			nest.Provide(jwt.NewVerifier),
			nest.Provide(NewGuard, nest.Exported()),
		},
	}
}

// Guard admits the bearer of a valid token that has the route's [Role].
type Guard struct{ verifier *jwt.Verifier }

// NewGuard returns a guard.
func NewGuard(verifier *jwt.Verifier) *Guard { return &Guard{verifier} }

// CanActivate answers 401 for a bad token and 403 for another role.
func (g *Guard) CanActivate(c nest.ExecutionContext) (bool, error) {
	if err := g.verifier.Verify(c.Exchange()); err != nil {
		return false, err
	}
	role, needed := Role.Get(c)
	return !needed || jwt.HasClaim(c.Exchange(), "role", role), nil
}
