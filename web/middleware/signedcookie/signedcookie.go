// Package signedcookie sets and reads cookies that a client can see but not
// forge. A signature does not expire: put a time in the value if that matters.
package signedcookie

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/web"
)

// Config holds the keys.
type Config struct {
	// Secrets are HMAC keys. The first signs and all verify, so that a key can
	// be replaced without logging everybody out. Use 32 random bytes or more.
	Secrets []string
	// CookieParser signs as Express's cookie-parser does, so that the cookies
	// of a Node server stay valid. That signature leaves out the cookie's name,
	// so a client can move a value from one signed cookie to another.
	CookieParser bool
}

// Signer signs and verifies cookies. It is safe for concurrent use.
type Signer struct{ config Config }

// New checks the configuration and returns a signer.
func New(config Config) (*Signer, error) {
	if len(config.Secrets) == 0 || slices.Contains(config.Secrets, "") {
		return nil, errors.New("signedcookie: Secrets needs at least one key, and none may be empty")
	}
	config.Secrets = slices.Clone(config.Secrets)
	return &Signer{config}, nil
}

const signedPrefix = "s:"

// Set adds the cookie to the reply, signed. Its value may be any text.
func (s *Signer) Set(x *web.Exchange, cookie http.Cookie) {
	signed := signedPrefix + cookie.Value + "." + s.sign(s.config.Secrets[0], cookie.Name, cookie.Value)
	cookie.Value = strings.ReplaceAll(url.QueryEscape(signed), "+", "%20")
	x.SetCookie(&cookie)
}

// Get returns the value of a cookie, if it is there and its signature holds.
func (s *Signer) Get(x *web.Exchange, name string) (value string, valid bool) {
	escaped, _ := x.Cookie(name)
	text, err := url.PathUnescape(escaped)
	signed, found := strings.CutPrefix(text, signedPrefix)
	dot := strings.LastIndexByte(signed, '.')
	if err != nil || !found || dot < 0 {
		return "", false
	}
	value, signature := signed[:dot], signed[dot+1:]
	for _, secret := range s.config.Secrets {
		if hmac.Equal([]byte(signature), []byte(s.sign(secret, name, value))) {
			return value, true
		}
	}
	return "", false
}

func (s *Signer) sign(secret, name, value string) string {
	if !s.config.CookieParser {
		value = name + "=" + value
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(value))
	return base64.RawStdEncoding.EncodeToString(mac.Sum(nil))
}
