// Package syntax translates the route syntax of Express, Fastify and Hono into
// patterns of package router. A malformed route is a [*router.PatternError] that
// points into the route as the user wrote it.
//
// A result is a pattern that the router accepts, and starts with a slash or an
// optional group. To put a route under a prefix, join the two in the original's
// syntax and translate the whole.
package syntax

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lamina-http/lamina/router"
)

// OpenAPI returns the path templates of a router pattern, such as "/users/{id}":
// one for each choice of its optional parts, the fullest first.
func OpenAPI(routerPattern string) ([]string, error) { return router.Templates(routerPattern) }

// A translation is a router pattern being written.
type translation struct {
	source  string
	out     []byte
	origins []int // for each byte of out, the offset in source that it came from
	nameEnd int   // the length of out after the last name without quotes
	spans   bool  // a constraint so far can match a slash
}

func (t *translation) fail(offset int, format string, args ...any) error {
	return &router.PatternError{Pattern: t.source, Offset: offset, Reason: fmt.Sprintf(format, args...)}
}

// write adds router syntax for what stands at origin.
func (t *translation) write(origin int, syntax string) {
	t.out = append(t.out, syntax...)
	for range len(syntax) {
		t.origins = append(t.origins, origin)
	}
}

// text adds a byte that stands for itself.
func (t *translation) text(origin int, c byte) {
	extendsName := t.nameEnd > 0 && t.nameEnd == len(t.out) && (isNameByte(c) || c >= 0x80)
	if extendsName || strings.IndexByte(`:*{}()?\`, c) >= 0 {
		t.write(origin, `\`)
	}
	t.out, t.origins = append(t.out, c), append(t.origins, origin)
}

// capture adds a parameter (":") or a wildcard ("*"). An empty name keeps no value.
func (t *translation) capture(origin int, sigil, name string) {
	if name != "" && !isPlainName(name) {
		t.write(origin, sigil+`"`+strings.ReplaceAll(strings.ReplaceAll(name, `\`, `\\`), `"`, `\"`)+`"`)
		return
	}
	if name == "" {
		name = "_"
	}
	t.write(origin, sigil+name)
	t.nameEnd = len(t.out)
}

func isPlainName(name string) bool {
	for i := range len(name) {
		if !isNameByte(name[i]) {
			return false
		}
	}
	return name != "_" && name[0] > '9'
}

func isNameByte(c byte) bool { return c == '_' || c-'0' < 10 || c|0x20-'a' < 26 }

// finish has the router check the result, and tells its faults in terms of the source.
func (t *translation) finish() (string, error) {
	if len(t.out) == 0 {
		return "/", nil
	}
	pattern := string(t.out)
	_, err := router.ParamNames(pattern)
	if fault, ok := errors.AsType[*router.PatternError](err); ok {
		return "", t.fail(t.origins[fault.Offset], "%s", fault.Reason)
	}
	return pattern, err
}

// closing returns the offset of the bracket that closes s[open], or -1.
func closing(s string, open int, bracket byte) int {
	depth, inClass := 0, false
	for i := open; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\\':
			i++
		case inClass || c == '[':
			inClass = c != ']'
		case c == s[open]:
			depth++
		case c == bracket:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}
