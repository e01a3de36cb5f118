// Package signedcookie sets and reads cookies that a client can see but not
// forge. A signature does not expire: put a time in the value if that matters.
package signedcookie

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/lamina-http/lamina/web"
)

// Config holds the keys.
type Config struct {
	// Secrets are HMAC keys of 32 random bytes or more. The first signs and all
	// verify, so that a key can be replaced without logging everybody out.
	Secrets [][]byte
	// CookieParser signs as Express's cookie-parser does, so that the cookies
	// of a Node server stay valid. That signature leaves out the cookie's name,
	// so a client can move a value from one signed cookie to another. It also
	// admits shorter keys, since that server's are what they are.
	CookieParser bool
}

// Signer signs and verifies cookies. It is safe for concurrent use.
type Signer struct{ config Config }

// New checks the configuration and returns a signer.
func New(config Config) (*Signer, error) {
	if len(config.Secrets) == 0 {
		return nil, errors.New("signedcookie: Secrets needs at least one key")
	}
	minBytes := 32
	if config.CookieParser {
		minBytes = 1
	}
	config.Secrets = slices.Clone(config.Secrets)
	for i, secret := range config.Secrets {
		if len(secret) < minBytes {
			return nil, fmt.Errorf("signedcookie: Secrets[%d] has %d bytes; it needs %d or more", i, len(secret), minBytes)
		}
		config.Secrets[i] = slices.Clone(secret)
	}
	return &Signer{config}, nil
}

const signedPrefix = "s:"

// maxCookieBytes is the size of name and value past which browsers drop a cookie.
const maxCookieBytes = 4096

// Set adds the cookie to the reply, signed. Its value may be any text. Path
// defaults to "/" and SameSite to Lax. A cookie that is not valid, or that a
// browser would drop for its size, is an error.
func (s *Signer) Set(request web.Carrier, cookie http.Cookie) error {
	signed := signedPrefix + cookie.Value + "." + s.sign(s.config.Secrets[0], cookie.Name, cookie.Value)
	cookie.Value = strings.ReplaceAll(url.QueryEscape(signed), "+", "%20")
	cookie.Path, cookie.SameSite = cmp.Or(cookie.Path, "/"), cmp.Or(cookie.SameSite, http.SameSiteLaxMode)
	if err := cookie.Valid(); err != nil {
		return fmt.Errorf("signedcookie: cannot set %q: %w", cookie.Name, err)
	}
	if size := len(cookie.Name) + len(cookie.Value); size > maxCookieBytes {
		return fmt.Errorf("signedcookie: %q takes %d bytes once signed, but browsers keep at most %d", cookie.Name, size, maxCookieBytes)
	}
	request.Exchange().SetCookie(&cookie)
	return nil
}

// Get returns the value of a cookie, if it is there and its signature holds.
func (s *Signer) Get(request web.Carrier, name string) (value string, valid bool) {
	escaped, _ := request.Exchange().Cookie(name)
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

func (s *Signer) sign(secret []byte, name, value string) string {
	if !s.config.CookieParser {
		value = name + "=" + value
	}
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte(value))
	return base64.RawStdEncoding.EncodeToString(mac.Sum(nil))
}
