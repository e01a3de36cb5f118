// Package stdreq reads an *http.Request the way a web.Source must.
package stdreq

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Header returns the first value of a header, Host included, or "".
func Header(r *http.Request, name string) string {
	if values := lookup(r, name); len(values) > 0 {
		return values[0]
	}
	if isHost(name) {
		return r.Host
	}
	return ""
}

// HeaderValues returns a copy of the values of a header, Host included.
func HeaderValues(r *http.Request, name string) []string {
	values := lookup(r, name)
	if len(values) == 0 && r.Host != "" && isHost(name) {
		return []string{r.Host}
	}
	return slices.Clone(values)
}

// Headers returns a copy of all headers, Host included.
func Headers(r *http.Request) http.Header {
	header := r.Header.Clone()
	if header == nil {
		header = http.Header{}
	}
	if r.Host != "" {
		header["Host"] = []string{r.Host}
	}
	return header
}

func isHost(name string) bool { return len(name) == 4 && strings.EqualFold(name, "Host") }

// lookup spells the name as net/http does, on the stack.
func lookup(r *http.Request, name string) []string {
	var buffer [64]byte
	if len(name) > len(buffer) {
		return r.Header.Values(name)
	}
	upper := true
	for i := range len(name) {
		c := name[i]
		switch {
		case upper && 'a' <= c && c <= 'z':
			c -= 'a' - 'A'
		case !upper && 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		}
		buffer[i], upper = c, c == '-'
	}
	return r.Header[string(buffer[:len(name)])]
}

// Target returns the target as the client wrote it, less what an outer handler
// such as http.StripPrefix has taken off. URL.EscapedPath will not do, since it
// decodes %2F in a path that also holds a byte that needed escaping.
func Target(r *http.Request) string {
	u, sent := r.URL, r.RequestURI
	if u == nil {
		return sent
	}
	path, query, _ := strings.Cut(sent, "?")
	if path == u.Path && query == u.RawQuery && u.RawPath == "" && strings.IndexByte(path, '%') < 0 && path != "" {
		return sent
	}
	if u.Path == "" && sent != "" && sent[0] != '/' {
		return sent // "CONNECT host:port", or an absolute form without a path
	}
	path = spelling(path, u)
	if !strings.HasPrefix(path, "/") && path != "*" {
		path = "/" + path
	}
	if u.RawQuery != "" || u.ForceQuery {
		path += "?" + u.RawQuery
	}
	return path
}

// spelling returns the end of the sent path that decodes to u.Path or, if the
// path has been rewritten, an encoding of the new one.
func spelling(sent string, u *url.URL) string {
	start := len(sent)
	for range len(u.Path) {
		if start >= 3 && sent[start-3] == '%' {
			start -= 3
		} else if start > 0 {
			start--
		}
	}
	if decoded, err := url.PathUnescape(sent[start:]); err == nil && decoded == u.Path {
		return sent[start:]
	}
	return u.EscapedPath()
}
