package formats

import "strings"

const (
	maxMailbox   = 254
	maxLocalPart = 64
)

// Email reports whether s is a mailbox of RFC 5321.
func Email(s string) bool {
	if s == "" || len(s) > maxMailbox {
		return false
	}
	var at int
	if s[0] == '"' {
		at = quotedLength(s)
	} else {
		at = dottedLength(s)
	}
	if at == 0 || at > maxLocalPart || at+1 >= len(s) || s[at] != '@' {
		return false
	}
	domain := s[at+1:]
	if domain[0] != '[' {
		return Hostname(domain)
	}
	address, closed := strings.CutSuffix(domain[1:], "]")
	if len(address) > 5 && strings.EqualFold(address[:5], "IPv6:") {
		return closed && IPv6(address[5:])
	}
	return closed && IPv4(address)
}

// dottedLength returns the length of the atoms, joined by single dots, that start s, or 0.
func dottedLength(s string) int {
	start := 0
	for i := range len(s) {
		switch c := s[i]; {
		case isLetter(c), isDigit(c):
		case c == '.' && i > start:
			start = i + 1
		case c == '@' && i > start:
			return i
		case strings.IndexByte("_-+!#$%&'*/=?^`{|}~", c) < 0:
			return 0
		}
	}
	return 0
}

// quotedLength returns the length of the quoted string that starts s, or 0.
func quotedLength(s string) int {
	escaped := false
	for i := 1; i < len(s) && ' ' <= s[i] && s[i] <= '~'; i++ {
		if s[i] == '"' && !escaped {
			return i + 1
		}
		escaped = s[i] == '\\' && !escaped
	}
	return 0
}
