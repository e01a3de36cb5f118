package syntax

import (
	"slices"
	"strings"
)

// Fastify translates a route of Fastify 5. Its trailing wildcard is named "*".
// Fastify's parameters may be empty, which takes [router.WithEmptyParams].
func Fastify(pattern string) (string, error) {
	t := translation{source: pattern}
	if pattern == "*" {
		return "/*", nil
	}
	// "?" makes the last segment optional, all of it.
	body, slash := strings.CutSuffix(pattern, "/")
	body, optional := strings.CutSuffix(body, "?")
	if !optional {
		body = pattern
	}
	lastSlash := -1
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case strings.HasPrefix(body[i:], "::"):
			t.text(i, ':')
			i++
		case c == ':':
			end, err := t.fastifyParam(body, i)
			if err != nil {
				return "", err
			}
			i = end - 1
		case c == '*' && i == len(pattern)-1:
			t.write(i, "*")
		case c == '*':
			return "", t.fail(i, "a wildcard must be the last character of a Fastify route")
		case c == '?':
			return "", t.fail(i, "only the last parameter of a Fastify route can be optional")
		case c == '/':
			lastSlash = len(t.out)
			fallthrough
		default:
			t.text(i, c)
		}
	}
	if optional {
		if lastSlash < 0 || !strings.HasPrefix(string(t.out[lastSlash:]), "/:") {
			return "", t.fail(len(body), `"?" needs a last segment that starts with a parameter`)
		}
		t.out = slices.Insert(t.out, lastSlash, '{')
		t.origins = slices.Insert(t.origins, lastSlash, t.origins[lastSlash])
		if t.write(len(body), "}"); slash {
			t.write(len(body)+1, "/")
		}
	}
	return t.finish()
}

// fastifyParam translates the parameter at start and returns its end.
func (t *translation) fastifyParam(body string, start int) (int, error) {
	end := len(body)
	if size := strings.IndexAny(body[start+1:], "(-./:*?"); size >= 0 {
		end = start + 1 + size
	}
	if end == start+1 {
		return 0, t.fail(start, `a parameter needs a name; write "::" for a colon`)
	}
	t.capture(start, ":", body[start+1:end])
	if !strings.HasPrefix(body[end:], "(") {
		return end, nil
	}
	closed := closing(body, end, ')')
	if closed < 0 {
		return 0, t.fail(end, `"(" is never closed`)
	}
	t.write(end, body[end:closed+1])
	return closed + 1, nil
}
