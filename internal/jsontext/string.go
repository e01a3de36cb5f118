// Package jsontext writes the tokens of JSON: strings, numbers and times. It
// knows no Go types beyond those, and no schemas.
//
// For speed its functions store whole words and vectors, so they may overwrite
// bytes of the destination's spare capacity beyond what they report.
package jsontext

import (
	"slices"
	"unicode/utf8"
)

// StringSlack is the room that writing a string needs beyond its length: two
// quotes and one vector.
const StringSlack = 2 + 32

// The values of copyUntil's high argument: a mask of the bytes in a vector
// whose top bit ends the copy.
const (
	stopAtNonASCII = ^uint32(0)
	passNonASCII   = uint32(0)
)

// CopyPlain copies the longest prefix of s that is ASCII and needs no escape,
// and returns its length. There must be len(s)+StringSlack-2 bytes at dst.
func CopyPlain(dst *byte, s string) int {
	return copyUntil(dst, s, stopAtNonASCII)
}

// AppendString appends s as a JSON string. It reports false, leaving a partial
// string behind, if s is not UTF-8.
func AppendString(dst []byte, s string) ([]byte, bool) {
	n := len(dst)
	dst = slices.Grow(dst, len(s)+StringSlack)
	dst = dst[:cap(dst)]
	dst[n] = '"'
	plain := CopyPlain(&dst[n+1], s)
	n += 1 + plain
	if plain < len(s) {
		dst, valid := AppendEscaped(dst[:n], s[plain:])
		return append(dst, '"'), valid
	}
	dst[n] = '"'
	return dst[:n+1], true
}

// AppendEscaped appends rest as the inside of a JSON string. CopyPlain must have
// stopped at its first byte. It reports false if rest is not UTF-8.
func AppendEscaped(dst []byte, rest string) ([]byte, bool) {
	const longestEscape = len(`\u0000`)
	const hex = "0123456789abcdef"
	n, high := len(dst), stopAtNonASCII
	dst = dst[:cap(dst)]
	for len(rest) > 0 {
		if need := len(rest) + longestEscape + StringSlack; len(dst)-n < need {
			dst = slices.Grow(dst[:n], need)
			dst = dst[:cap(dst)]
		}
		switch c := rest[0]; {
		case c >= utf8.RuneSelf:
			// One check of all that remains lets later copies run through it.
			if !utf8.ValidString(rest) {
				return dst[:n], false
			}
			high = passNonASCII
		case shortEscapes[c] != 0:
			dst[n], dst[n+1] = '\\', shortEscapes[c]
			n, rest = n+2, rest[1:]
		default:
			*(*[longestEscape]byte)(dst[n:]) = [...]byte{'\\', 'u', '0', '0', hex[c>>4], hex[c&15]}
			n, rest = n+longestEscape, rest[1:]
		}
		copied := copyUntil(&dst[n], rest, high)
		n, rest = n+copied, rest[copied:]
	}
	return dst[:n], true
}

var shortEscapes = [utf8.RuneSelf]byte{
	'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't',
}
