// Package jwt checks JSON Web Tokens that are sent as bearer tokens, with
// golang-jwt.
package jwt

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/lamina-http/lamina/internal/credentials"
	"github.com/lamina-http/lamina/web"
)

// Config says which tokens to accept. It needs either Secret or Keyfunc. A token
// must have an expiry.
type Config struct {
	// Secret is an HMAC key of 32 random bytes or more. One token is enough to
	// search for a shorter key, so only a Keyfunc may supply one.
	Secret []byte
	// Keyfunc finds the key for a token, such as a public key by its id. Its
	// error is answered with 401, unless it is a *web.Error: return one with
	// status 503 while the keys cannot be fetched.
	Keyfunc jwt.Keyfunc
	// Algorithms lists those allowed. With Secret it defaults to HS256.
	Algorithms []string
	// Issuer, if set, must be the token's.
	Issuer string
	// Audience, if set, must be among the token's.
	Audience string
	// Leeway allows for clocks that differ.
	Leeway time.Duration
}

const minSecretBytes = 32

var claimsKey = web.NewKey[jwt.MapClaims]("JWT claims")

// Claims returns the claims of the verified token, or nil. Numbers are of type
// json.Number, so that large ids keep their digits.
func Claims(request web.Carrier) jwt.MapClaims {
	claims, _ := claimsKey.Get(request)
	return claims
}

// New returns middleware that answers 401 unless the request has a valid token.
func New(config Config) (web.Middleware, error) {
	verifier, err := NewVerifier(config)
	if err != nil {
		return nil, err
	}
	return before(func(x *web.Exchange) error { return verifier.Verify(x) }), nil
}

// RequireClaim returns middleware that answers 403 unless [HasClaim] holds.
// Put it after [New].
func RequireClaim(name, value string) web.Middleware {
	return before(func(x *web.Exchange) error {
		if !HasClaim(x, name, value) {
			return web.NewError(http.StatusForbidden, fmt.Sprintf("this needs the %s %q", name, value))
		}
		return nil
	})
}

// HasClaim reports whether a claim of the verified token is value, or a list
// that holds it.
func HasClaim(request web.Carrier, name, value string) bool {
	claim := Claims(request)[name]
	list, _ := claim.([]any)
	return claim == value || slices.Contains(list, any(value))
}

func before(check func(*web.Exchange) error) web.Middleware {
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			if err := check(x); err != nil {
				return err
			}
			return next.Serve(x)
		})
	}
}

// Verifier does the middleware's check, for use in a guard or a hook.
type Verifier struct {
	parser  *jwt.Parser
	keyfunc jwt.Keyfunc
}

// NewVerifier checks the configuration and returns a verifier.
func NewVerifier(config Config) (*Verifier, error) {
	if (len(config.Secret) == 0) == (config.Keyfunc == nil) {
		return nil, errors.New("jwt: set either a Secret that is not empty or a Keyfunc")
	}
	if config.Keyfunc == nil {
		secret := slices.Clone(config.Secret)
		config.Keyfunc = func(*jwt.Token) (any, error) { return secret, nil }
		if len(config.Algorithms) == 0 {
			config.Algorithms = []string{"HS256"}
		}
	}
	if len(config.Algorithms) == 0 {
		return nil, errors.New("jwt: a Keyfunc needs Algorithms, so that a token cannot choose its own")
	}
	for _, name := range config.Algorithms {
		method := jwt.GetSigningMethod(name)
		if name == "none" || method == nil {
			return nil, fmt.Errorf("jwt: %q is not a signing algorithm", name)
		}
		if _, isHMAC := method.(*jwt.SigningMethodHMAC); len(config.Secret) > 0 && !isHMAC {
			return nil, fmt.Errorf("jwt: %s needs a public key, not a Secret; return it from a Keyfunc", name)
		}
	}
	if size := len(config.Secret); size > 0 && size < minSecretBytes {
		return nil, fmt.Errorf("jwt: the Secret has %d bytes; it needs %d or more, or it can be guessed from a token", size, minSecretBytes)
	}
	options := []jwt.ParserOption{
		jwt.WithValidMethods(slices.Clone(config.Algorithms)), jwt.WithExpirationRequired(), jwt.WithJSONNumber(),
		jwt.WithStrictDecoding(), jwt.WithLeeway(config.Leeway), jwt.WithIssuer(config.Issuer),
	}
	if config.Audience != "" {
		options = append(options, jwt.WithAudience(config.Audience))
	}
	return &Verifier{jwt.NewParser(options...), config.Keyfunc}, nil
}

// Verify checks the request's token and makes its [Claims] available. Its error
// is a *web.Error with status 401, or that of the Keyfunc.
func (v *Verifier) Verify(request web.Carrier) error {
	x := request.Exchange()
	token := credentials.Read(x, "Bearer")
	if token == "" {
		return credentials.Refuse(x, "Bearer", "a bearer token is required", nil)
	}
	claims := jwt.MapClaims{}
	if _, err := v.parser.ParseWithClaims(token, claims, v.findKey); err != nil {
		if own, ok := errors.AsType[*web.Error](err); ok {
			return own
		}
		message := "the token is not valid"
		if errors.Is(err, jwt.ErrTokenExpired) {
			message = "the token has expired"
		}
		return credentials.Refuse(x, `Bearer error="invalid_token"`, message, err)
	}
	claimsKey.Set(x, claims)
	return nil
}

var errCritical = errors.New("the token needs an extension that is not supported")

func (v *Verifier) findKey(token *jwt.Token) (any, error) {
	// RFC 7515 forbids accepting a token whose "crit" is not understood.
	if _, found := token.Header["crit"]; found {
		return nil, errCritical
	}
	key, err := v.keyfunc(token)
	if secret, isHMAC := key.([]byte); err == nil && isHMAC && len(secret) == 0 {
		return nil, jwt.ErrInvalidKey // a map's zero value for an unknown id, with which anybody can sign
	}
	return key, err
}
