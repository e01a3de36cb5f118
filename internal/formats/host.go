package formats

import "strings"

const (
	maxHostname = 253
	maxLabel    = 63
)

// Hostname reports whether s is a host name of RFC 1123, whose punycode labels
// are valid by RFC 5891.
func Hostname(s string) bool {
	if len(s) > maxHostname {
		return false
	}
	start := 0
	for i := range len(s) {
		switch c := s[i]; {
		case isLetter(c), isDigit(c), c == '-':
		case c == '.' && validLabel(s[start:i]):
			start = i + 1
		default:
			return false
		}
	}
	return validLabel(s[start:])
}

// validLabel judges a run of letters, digits and hyphens.
func validLabel(label string) bool {
	if label == "" || len(label) > maxLabel || label[0] == '-' || label[len(label)-1] == '-' {
		return false
	}
	if len(label) > 4 && label[2:4] == "--" && strings.EqualFold(label[:2], "xn") {
		return validPunycode(strings.ToLower(label))
	}
	return true
}

// IPv4 reports whether s is four decimal bytes, with dots and no leading zeros.
func IPv4(s string) bool {
	for part := range 4 {
		if part > 0 {
			if s == "" || s[0] != '.' {
				return false
			}
			s = s[1:]
		}
		n := countDigits(s)
		if n == 0 || n > 3 || n > 1 && s[0] == '0' || n == 3 && s[:3] > "255" {
			return false
		}
		s = s[n:]
	}
	return s == ""
}

// IPv6 reports whether s is an address of RFC 4291, with no zone.
func IPv6(s string) bool {
	head, tail, shortened := strings.Cut(s, "::")
	if !shortened {
		groups, ok := countGroups(s)
		return ok && groups == 8
	}
	before, headOK := countGroups(head)
	after, tailOK := countGroups(tail)
	return headOK && tailOK && before+after < 8 && !strings.Contains(head, ".")
}

// countGroups counts 16-bit groups; an IPv4 address may stand for the last two.
func countGroups(s string) (groups int, ok bool) {
	for more := s != ""; more; groups++ {
		var group string
		group, s, more = strings.Cut(s, ":")
		if group == "" || len(group) > 4 || !all(group, isHex) {
			return groups + 2, !more && IPv4(group)
		}
	}
	return groups, true
}
