// Package escape percent-encodes text as the JavaScript frameworks do.
package escape

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"
)

// URL escapes the bytes that cannot stand in a URL, and keeps the escapes it has.
func URL(text string) string {
	return escape(text, func(rest string) bool {
		c := rest[0]
		if c == '%' {
			return len(rest) >= 3 && isHex(rest[1]) && isHex(rest[2])
		}
		return c > ' ' && c < 0x7f && strings.IndexByte("\"<>`{}", c) < 0
	})
}

// Cookie escapes a cookie's value as encodeURIComponent does, and gives it the
// path "/" if it has none.
func Cookie(cookie http.Cookie) *http.Cookie {
	cookie.Path = cmp.Or(cookie.Path, "/")
	cookie.Value = escape(cookie.Value, func(rest string) bool {
		c := rest[0]
		return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-_.!~*'()", c) >= 0
	})
	return &cookie
}

// Undo decodes a cookie's value. One that is not escaped UTF-8 is returned as it is.
func Undo(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil && utf8.ValidString(decoded) {
		return decoded
	}
	return text
}

func isHex(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f' }

func escape(text string, keepFirst func(rest string) bool) string {
	const hex = "0123456789ABCDEF"
	out := make([]byte, 0, len(text))
	for i := range len(text) {
		if c := text[i]; keepFirst(text[i:]) {
			out = append(out, c)
		} else {
			out = append(out, '%', hex[c>>4], hex[c&15])
		}
	}
	return string(out)
}
