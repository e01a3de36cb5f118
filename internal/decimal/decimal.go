// Package decimal does exact arithmetic on the text of JSON numbers. The time
// taken is linear in the length of the text, whatever the exponent says.
//
// But for [Valid], the functions expect valid numbers; on other text their
// answer means nothing, but they do not panic. None keeps its arguments.
package decimal

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// Valid reports whether text is a JSON number.
func Valid(text string) bool { return text != "" && Prefix(text) == len(text) }

// Prefix returns the length of the longest JSON number at the start of text.
func Prefix(text string) int {
	start := 0
	if text != "" && text[0] == '-' {
		start = 1
	}
	end := skipDigits(text, start)
	if end == start {
		return 0
	}
	if text[start] == '0' {
		end = start + 1
	}
	if end < len(text) && text[end] == '.' {
		if after := skipDigits(text, end+1); after > end+1 {
			end = after
		}
	}
	if end+1 < len(text) && text[end]|0x20 == 'e' {
		start = end + 1
		if text[start] == '+' || text[start] == '-' {
			start++
		}
		if after := skipDigits(text, start); after > start {
			end = after
		}
	}
	return end
}

func skipDigits(text string, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

// number is ±0.head tail × 10^point, with no zero at either end of its digits.
// Zero has no digits.
type number struct {
	sign       int
	head, tail string // the digits before and after the text's own point
	point      exponent
}

func parse(text string) number {
	n := number{sign: 1}
	if text != "" && text[0] == '-' {
		n.sign, text = -1, text[1:]
	}
	end := skipDigits(text, 0)
	n.head, text = strings.TrimLeft(text[:end], "0"), text[end:]
	if text != "" && text[0] == '.' {
		end = skipDigits(text, 1)
		n.tail, text = strings.TrimRight(text[1:end], "0"), text[end:]
	}
	shift := len(n.head)
	if n.head == "" {
		digits := strings.TrimLeft(n.tail, "0")
		if digits == "" {
			return number{}
		}
		shift, n.tail = len(digits)-len(n.tail), digits
	} else if n.tail == "" {
		n.head = strings.TrimRight(n.head, "0")
	}
	n.point = exponent{small: int64(shift)}
	if text != "" {
		n.point = parseExponent(text[1:], int64(shift))
	}
	return n
}

func (n *number) length() int { return len(n.head) + len(n.tail) }

func (n *number) digit(i int) byte {
	if i < len(n.head) {
		return n.head[i] - '0'
	}
	return n.tail[i-len(n.head)] - '0'
}

// Compare returns -1, 0 or 1 as a is below, equal to or above b.
func Compare(a, b string) int {
	x, y := parse(a), parse(b)
	if x.sign != y.sign {
		return cmp.Compare(x.sign, y.sign)
	}
	if gap := x.point.minus(y.point); gap != 0 {
		return x.sign * cmp.Compare(gap, 0)
	}
	for i := range min(x.length(), y.length()) {
		if order := cmp.Compare(x.digit(i), y.digit(i)); order != 0 {
			return x.sign * order
		}
	}
	return x.sign * cmp.Compare(x.length(), y.length())
}

// IsInteger reports whether the number has no fraction, as 1.0 and 1e3 have none.
func IsInteger(text string) bool {
	if skipDigits(text, 1) >= len(text) {
		return true
	}
	n := parse(text)
	return n.point.small >= int64(n.length())
}

// Int64 returns the number's value if it is whole and fits.
func Int64(text string) (int64, bool) {
	n := parse(text)
	size, ok := n.magnitude()
	switch {
	case ok && n.sign >= 0 && size <= math.MaxInt64:
		return int64(size), true
	case ok && n.sign < 0 && size <= 1<<63:
		return int64(-size), true
	}
	return 0, false
}

// Uint64 returns the number's value if it is whole and fits.
func Uint64(text string) (uint64, bool) {
	n := parse(text)
	if n.sign < 0 {
		return 0, false
	}
	return n.magnitude()
}

func (n *number) magnitude() (uint64, bool) {
	const maxDigits = 20
	if n.point.small < int64(n.length()) || n.point.small > maxDigits {
		return 0, false
	}
	var size uint64
	for i := range int(n.point.small) {
		var digit uint64
		if i < n.length() {
			digit = uint64(n.digit(i))
		}
		if size > (math.MaxUint64-digit)/10 {
			return 0, false
		}
		size = size*10 + digit
	}
	return size, true
}

// AppendCanonical appends a text that is the same for equal numbers and for no others.
func AppendCanonical(dst []byte, text string) []byte {
	n := parse(text)
	dst = append(dst, "-0+"[n.sign+1])
	dst = append(append(append(dst, n.head...), n.tail...), 'e')
	if n.point.high != "" {
		dst = append(append(dst, n.point.high...), '_')
		return strconv.AppendInt(append(dst, "-0+"[cmp.Compare(n.point.small, 0)+1]), n.point.low, 10)
	}
	return strconv.AppendInt(dst, n.point.small, 10)
}
