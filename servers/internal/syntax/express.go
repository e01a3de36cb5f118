package syntax

import (
	"net/url"
	"strings"
	"unicode"
)

// Express translates a route of Express 5. A wildcard takes at least one
// character, and its value is one string with the slashes in it.
func Express(pattern string) (string, error) {
	t := translation{source: pattern}
	// Express lets a wildcard stand for the leading slash, which the router does not.
	bare := -1
	if strings.HasPrefix(pattern, "*") || strings.HasPrefix(pattern, "{*") {
		bare = strings.IndexByte(pattern, '*')
		t.write(0, "/")
	}
	captureEnd := -1
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; c {
		case '\\':
			if i++; i == len(pattern) {
				return "", t.fail(i-1, "a backslash has nothing to escape")
			}
			t.text(i, pattern[i])
		case '%':
			// Express compares text with the raw path, so its routes are written escaped.
			decoded, err := url.PathUnescape(pattern[i:min(i+3, len(pattern))])
			if err != nil || decoded == "/" {
				return "", t.fail(i, `"%%" must start an escape other than %%2F; write "%%25" for the character itself`)
			}
			t.text(i, decoded[0])
			i += 2
		case '{', '}':
			t.write(i, string(c))
			if i == captureEnd {
				captureEnd++
			}
		case ':', '*':
			name, end := expressName(pattern, i+1)
			if name == "" {
				return "", t.fail(i, `"%c" needs a name, as in "%[1]cname" or %[1]c"a name"; write "\%[1]c" for the character itself`, c)
			}
			if i == captureEnd {
				return "", t.fail(i, "nothing tells where the parameter before this one ends; put text between them")
			}
			if t.capture(i, string(c), name); c == '*' && i != bare {
				t.write(i, "(.+)")
			}
			i, captureEnd = end-1, end
		case '(', ')', '[', ']', '+', '?', '!':
			return "", t.fail(i, `"%c" is reserved in Express 5; put an optional part in braces, or write "\%[1]c" for the character itself`, c)
		default:
			t.text(i, c)
		}
	}
	return t.finish()
}

// expressName reads a JavaScript identifier or a quoted name; "" if there is neither.
func expressName(pattern string, start int) (name string, end int) {
	rest := pattern[start:]
	if strings.HasPrefix(rest, `"`) {
		var quoted []byte
		for i := 1; i < len(rest); i++ {
			if rest[i] == '"' {
				return string(quoted), start + i + 1
			}
			if rest[i] == '\\' && i+1 < len(rest) {
				i++
			}
			quoted = append(quoted, rest[i])
		}
		return "", start
	}
	for i, r := range rest {
		starts := r == '$' || r == '_' || unicode.In(r, unicode.L, unicode.Nl)
		if !starts && (i == 0 || !unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Join_Control)) {
			return rest[:i], start + i
		}
	}
	return rest, len(pattern)
}
