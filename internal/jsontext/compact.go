package jsontext

import (
	"slices"
	"strings"

	"github.com/lamina-http/lamina/internal/decimal"
)

const maxCompactDepth = 10_000 // as in encoding/json

// AppendCompact appends the JSON text src without its white space. It reports
// false, appending nothing, unless src is exactly one JSON value in UTF-8.
func AppendCompact(dst []byte, src string) ([]byte, bool) {
	// The output is never longer than src, so this is the only capacity check.
	dst = slices.Grow(dst, len(src)+StringSlack)
	c := compactor{src: src, out: dst[len(dst):cap(dst)]}
	end := c.value(0, maxCompactDepth)
	if end == malformed || c.skipSpace(end) < len(src) || !ValidUTF8(src) {
		return dst, false
	}
	return dst[:len(dst)+len(src)-c.dropped], true
}

// A compactor copies the byte at each position of src to that position less
// dropped. Its methods take a position and return the next, or malformed.
type compactor struct {
	src     string
	out     []byte
	dropped int
}

const malformed = -1

func (c *compactor) skipSpace(i int) int {
	for i < len(c.src) && c.src[i] <= ' ' && (1<<' '|1<<'\n'|1<<'\r'|1<<'\t')>>c.src[i]&uint64(1) != 0 {
		i++
		c.dropped++
	}
	return i
}

// take copies the next byte that is not white space, and returns it; at the
// end of src it returns 0.
func (c *compactor) take(i int) (next int, b byte) {
	if i = c.skipSpace(i); i == len(c.src) {
		return i, 0
	}
	c.out[i-c.dropped] = c.src[i]
	return i + 1, c.src[i]
}

func (c *compactor) value(i, depth int) int {
	i, first := c.take(i)
	switch first {
	case 0:
		return malformed
	case '"':
		return c.restOfString(i)
	case '[', '{':
		return c.restOfContainer(i, first, depth)
	case 't':
		return c.word(i-1, "true")
	case 'f':
		return c.word(i-1, "false")
	case 'n':
		return c.word(i-1, "null")
	}
	length := decimal.Prefix(c.src[i-1:])
	if length == 0 {
		return malformed
	}
	return i + copy(c.out[i-c.dropped:], c.src[i:i-1+length])
}

func (c *compactor) word(i int, word string) int {
	if !strings.HasPrefix(c.src[i:], word) {
		return malformed
	}
	return i + copy(c.out[i-c.dropped:], word)
}

func (c *compactor) restOfContainer(i int, opener byte, depth int) int {
	if depth == 0 {
		return malformed
	}
	closer := opener + ']' - '[' // braces lie as far apart
	var b byte
	if i = c.skipSpace(i); i < len(c.src) && c.src[i] == closer {
		i, _ = c.take(i)
		return i
	}
	for {
		if opener == '{' {
			if i, b = c.take(i); b != '"' {
				return malformed
			}
			if i = c.restOfString(i); i == malformed {
				return malformed
			}
			if i, b = c.take(i); b != ':' {
				return malformed
			}
		}
		if i = c.value(i, depth-1); i == malformed {
			return malformed
		}
		if i, b = c.take(i); b == closer {
			return i
		} else if b != ',' {
			return malformed
		}
	}
}

func (c *compactor) restOfString(i int) int {
	for {
		plain, _ := copyText(&c.out[i-c.dropped], c.src[i:], passNonASCII, 0)
		i += plain
		rest := c.src[i:]
		if rest != "" && rest[0] == '"' {
			c.out[i-c.dropped] = '"'
			return i + 1
		}
		length := escapeLength(rest)
		if length == 0 {
			return malformed
		}
		i += copy(c.out[i-c.dropped:], rest[:length])
	}
}

// escapeLength returns the length of the escape that starts s, or 0.
func escapeLength(s string) int {
	switch {
	case len(s) < 2 || s[0] != '\\':
		return 0
	case strings.IndexByte(`"\/bfnrt`, s[1]) >= 0:
		return 2
	case len(s) >= 6 && s[1] == 'u' && strings.TrimLeft(s[2:6], "0123456789abcdefABCDEF") == "":
		return 6
	}
	return 0
}
