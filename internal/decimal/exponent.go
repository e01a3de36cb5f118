package decimal

import (
	"cmp"
	"strings"
)

const (
	lowDigits = 18
	lowLimit  = 1_000_000_000_000_000_000 // 10^lowDigits, far beyond the length of any text
)

// exponent is an integer of any size. math/big would do, but takes more than
// linear time to read one.
type exponent struct {
	small int64 // the value, or ±lowLimit when it is at least that large

	// From lowLimit up, the magnitude is high × lowLimit + low.
	high string
	low  int64
}

// parseExponent returns the signed digits of text plus shift, which is small.
func parseExponent(text string, shift int64) exponent {
	sign := int64(1)
	if strings.HasPrefix(text, "-") {
		sign = -1
	}
	text = strings.TrimLeft(text, "+-0")
	split := max(len(text)-lowDigits, 0)
	high := text[:split]
	var low int64
	for i := split; i < len(text); i++ {
		low = low*10 + int64(text[i]-'0')
	}
	low += sign * shift
	switch {
	case low >= lowLimit:
		high, low = step(high, +1), low-lowLimit
	case low < 0 && high != "":
		high, low = step(high, -1), low+lowLimit
	}
	if high == "" {
		return exponent{small: sign * low}
	}
	return exponent{small: sign * lowLimit, high: high, low: low}
}

// step adds 1 or -1 to a run of digits, in which "" is zero.
func step(digits string, by int) string {
	out := []byte("0" + digits)
	for i := len(out) - 1; i >= 0; i-- {
		sum := int(out[i]-'0') + by
		out[i] = '0' + byte((sum+10)%10)
		if 0 <= sum && sum <= 9 {
			break
		}
	}
	return strings.TrimLeft(string(out), "0")
}

// minus returns e - f. The result is exact while it is within ±lowLimit, and
// beyond that is some value at least so large, of the right sign.
func (e exponent) minus(f exponent) int64 {
	if e.high == "" && f.high == "" || (e.small < 0) != (f.small < 0) {
		return e.small - f.small
	}
	sign := int64(1)
	if e.small < 0 {
		sign = -1
	}
	if e.high == "" {
		e.low = sign * e.small
	}
	if f.high == "" {
		f.low = sign * f.small
	}
	switch {
	case e.high == f.high:
		return sign * (e.low - f.low)
	case e.high == step(f.high, +1):
		return sign * (lowLimit + e.low - f.low)
	case f.high == step(e.high, +1):
		return sign * (e.low - f.low - lowLimit)
	}
	return sign * lowLimit * int64(cmp.Or(cmp.Compare(len(e.high), len(f.high)), strings.Compare(e.high, f.high)))
}
