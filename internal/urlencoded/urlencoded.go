// Package urlencoded splits query strings and form bodies the way browsers and
// Node do. Unlike net/url it keeps ";" and broken escapes as text.
package urlencoded

import (
	"iter"
	"strings"
)

// Pairs yields the decoded names and values of text in order. A name without
// "=" has an empty value. The results may hold invalid UTF-8.
func Pairs(text string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := text; rest != ""; {
			var pair string
			pair, rest, _ = strings.Cut(rest, "&")
			if pair == "" {
				continue
			}
			name, value, _ := strings.Cut(pair, "=")
			if !yield(Unescape(name), Unescape(value)) {
				return
			}
		}
	}
}

// Unescape turns "+" into a space and decodes each well-formed percent escape.
// It allocates only when the text changes.
func Unescape(text string) string {
	i := 0
	for i < len(text) && text[i] != '%' && text[i] != '+' {
		i++
	}
	if i == len(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	out.WriteString(text[:i])
	for ; i < len(text); i++ {
		c := text[i]
		if c == '+' {
			c = ' '
		} else if c == '%' && i+2 < len(text) {
			if high, low := hexDigit(text[i+1]), hexDigit(text[i+2]); high|low < 16 {
				c = high<<4 | low
				i += 2
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}

// hexDigit returns the value of c, or 255 if it is no hexadecimal digit.
func hexDigit(c byte) byte {
	switch {
	case '0' <= c && c <= '9':
		return c - '0'
	case 'a' <= c|0x20 && c|0x20 <= 'f':
		return c | 0x20 - 'a' + 10
	}
	return 255
}
