// Package cors lets pages from other origins call an API.
package cors

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lamina-http/lamina/web"
)

// Config says who may call, and how. It needs Origins or AllowOrigin.
type Config struct {
	// Origins lists origins such as "https://app.example.com", or "*" for all.
	Origins []string
	// AllowOrigin decides about the origins that are not listed.
	AllowOrigin func(origin string) bool
	// Methods defaults to GET, HEAD, PUT, PATCH, POST and DELETE.
	Methods []string
	// Headers lists the request headers allowed. The default is those asked for.
	Headers []string
	// ExposeHeaders lists the reply headers that scripts may read.
	ExposeHeaders []string
	// Credentials allows cookies and HTTP authentication. It rules out "*".
	Credentials bool
	// MaxAge is how long a browser may remember a preflight.
	MaxAge time.Duration
}

type policy struct {
	Config
	anyOrigin                 bool
	methods, headers, exposed string
}

// New returns middleware that answers preflights itself with 204 and marks
// other replies, errors included. Put it before authentication, since a
// preflight carries no credentials.
func New(config Config) (web.Middleware, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	p := &policy{
		Config:    config,
		anyOrigin: slices.Contains(config.Origins, "*"),
		methods:   strings.ToUpper(strings.Join(config.Methods, ", ")),
		headers:   strings.Join(config.Headers, ", "),
		exposed:   strings.Join(config.ExposeHeaders, ", "),
	}
	p.Origins = slices.Clone(config.Origins)
	if p.methods == "" {
		p.methods = "GET, HEAD, PUT, PATCH, POST, DELETE"
	}
	return func(next web.Handler) web.Handler {
		return web.HandlerFunc(func(x *web.Exchange) error {
			origin := x.Header("Origin")
			allowed := p.allow(x, origin)
			if x.Method() == http.MethodOptions && origin != "" && x.Header("Access-Control-Request-Method") != "" {
				return p.preflight(x, allowed)
			}
			if allowed && p.exposed != "" {
				x.SetHeader("Access-Control-Expose-Headers", p.exposed)
			}
			err := next.Serve(x)
			if !p.anyOrigin {
				x.Vary("Origin") // again, since the handler may have set a Vary of its own
			}
			return err
		})
	}, nil
}

func (c Config) check() error {
	if len(c.Origins) == 0 && c.AllowOrigin == nil {
		return errors.New("cors: no origin is allowed; set Origins or AllowOrigin")
	}
	for _, origin := range c.Origins {
		if origin == "*" {
			if c.Credentials {
				return errors.New(`cors: "*" with Credentials would let every site act as the user; list the origins`)
			}
			continue
		}
		if !browsersSend(origin) {
			return fmt.Errorf("cors: no browser sends the origin %q; write it in lower-case ASCII as scheme://host[:port], "+
				"without a default port, or use AllowOrigin", origin)
		}
	}
	for _, name := range slices.Concat(c.Methods, c.Headers, c.ExposeHeaders) {
		if name == "*" && c.Credentials {
			return errors.New(`cors: with Credentials, browsers take the method or header "*" literally; list the names`)
		}
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == ',' || r == ':' }) {
			return fmt.Errorf("cors: %q is not the name of one method or header", name)
		}
	}
	return nil
}

func browsersSend(origin string) bool {
	u, err := url.Parse(origin)
	if err != nil || u.Host == "" || origin != u.Scheme+"://"+strings.ToLower(u.Host) {
		return false
	}
	defaultPort := u.Scheme == "http" && u.Port() == "80" || u.Scheme == "https" && u.Port() == "443"
	return !defaultPort && !strings.ContainsFunc(origin, func(r rune) bool { return r == '*' || r > '~' })
}

func (p *policy) allow(x *web.Exchange, origin string) bool {
	if p.anyOrigin {
		x.SetHeader("Access-Control-Allow-Origin", "*")
		return true
	}
	x.Vary("Origin")
	if origin == "" || !slices.Contains(p.Origins, origin) && (p.AllowOrigin == nil || !p.AllowOrigin(origin)) {
		return false
	}
	x.SetHeader("Access-Control-Allow-Origin", origin)
	if p.Credentials {
		x.SetHeader("Access-Control-Allow-Credentials", "true")
	}
	return true
}

func (p *policy) preflight(x *web.Exchange, allowed bool) error {
	if allowed {
		x.SetHeader("Access-Control-Allow-Methods", p.methods)
		headers := p.headers
		if headers == "" {
			x.Vary("Access-Control-Request-Headers")
			headers = strings.Join(x.HeaderValues("Access-Control-Request-Headers"), ", ")
		}
		if headers != "" {
			x.SetHeader("Access-Control-Allow-Headers", headers)
		}
		if p.MaxAge > 0 {
			x.SetHeader("Access-Control-Max-Age", strconv.Itoa(int(p.MaxAge/time.Second)))
		}
	}
	x.SetStatus(http.StatusNoContent)
	return x.Send("", nil)
}
