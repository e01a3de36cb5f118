// Package formats checks the string formats of JSON Schema. No check keeps its
// argument, and none allocates for a valid one, but for punycode host names.
package formats

import "strings"

// Lookup returns the check for a format, or nil if the name is unknown.
func Lookup(name string) func(string) bool {
	switch name {
	case "date-time":
		return DateTime
	case "date":
		return Date
	case "time":
		return Time
	case "duration":
		return Duration
	case "email":
		return Email
	case "hostname":
		return Hostname
	case "ipv4":
		return IPv4
	case "ipv6":
		return IPv6
	case "uri":
		return URI
	case "uri-reference":
		return URIReference
	case "uuid":
		return UUID
	case "json-pointer":
		return JSONPointer
	}
	return nil
}

// UUID reports whether s is 32 hexadecimal digits in groups of 8, 4, 4, 4 and 12.
func UUID(s string) bool {
	if len(s) != 36 || s[8] != '-' || s[13] != '-' || s[18] != '-' || s[23] != '-' {
		return false
	}
	return all(s[:8], isHex) && all(s[9:13], isHex) && all(s[14:18], isHex) && all(s[19:23], isHex) && all(s[24:], isHex)
}

// JSONPointer reports whether s is a pointer of RFC 6901.
func JSONPointer(s string) bool {
	return s == "" || s[0] == '/' && strings.Count(s, "~") == strings.Count(s, "~0")+strings.Count(s, "~1")
}

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return c|0x20-'a' <= 'z'-'a' }
func isHex(c byte) bool    { return isDigit(c) || c|0x20-'a' <= 'f'-'a' }

func all(s string, test func(byte) bool) bool {
	for i := range len(s) {
		if !test(s[i]) {
			return false
		}
	}
	return true
}

func countDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}
