package jsontext

import (
	"bytes"
	"slices"
)

// EscapeHTML rewrites <, >, &, U+2028 and U+2029 in the JSON text b[from:] as
// \u escapes, in place. JSON has them only inside strings, so no parsing is
// needed, and the writers of strings need no second mode.
func EscapeHTML(b []byte, from int) []byte {
	const htmlEscapeLength = len(`\u003c`)
	extra := 0
	for _, raw := range [...]string{"<", ">", "&", "\u2028", "\u2029"} {
		extra += bytes.Count(b[from:], []byte(raw)) * (htmlEscapeLength - len(raw))
	}
	read := len(b)
	write := read + extra
	b = slices.Grow(b, extra)[:write]
	// Backwards, so that nothing is overwritten before it has moved.
	for write > read {
		read--
		var escape string
		switch c := b[read]; {
		case c == '<':
			escape = `\u003c`
		case c == '>':
			escape = `\u003e`
		case c == '&':
			escape = `\u0026`
		case c == 0xa8 && bytes.HasSuffix(b[from:read], []byte("\xe2\x80")):
			escape, read = `\u2028`, read-2
		case c == 0xa9 && bytes.HasSuffix(b[from:read], []byte("\xe2\x80")):
			escape, read = `\u2029`, read-2
		default:
			write--
			b[write] = c
			continue
		}
		write -= htmlEscapeLength
		copy(b[write:], escape)
	}
	return b
}
