package decimal

import "math/big"

// MultipleOf reports whether text divided by divisor is a whole number. Nothing
// is a multiple of zero. It does not allocate for a divisor of up to 18
// significant digits.
func MultipleOf(text, divisor string) bool {
	n, d := parse(text), parse(divisor)
	if n.sign == 0 || d.sign == 0 {
		return d.sign != 0
	}
	// With N and D as the digits, the quotient is N × 10^zeros / D. N does not
	// end in zero, so a negative power always leaves a fraction.
	zeros := n.point.minus(d.point) - int64(n.length()) + int64(d.length())
	if zeros < 0 {
		return false
	}
	// Zeros only supply twos and fives, and D has fewer than four of either a digit.
	total := n.length() + int(min(zeros, 4*int64(d.length())))
	if d.length() > lowDigits {
		return dividesLong(&n, &d, total)
	}
	modulus := d.chunk(0, d.length())
	if modulus == 0 {
		return false
	}
	var remainder uint64
	for i := range total {
		remainder = (remainder*10 + n.chunk(i, i+1)) % modulus
	}
	return remainder == 0
}

// chunk returns the digits from start to end as an integer, with zeros after the last.
func (n *number) chunk(start, end int) uint64 {
	var value uint64
	for i := start; i < end; i++ {
		value *= 10
		if i < n.length() {
			value += uint64(n.digit(i))
		}
	}
	return value
}

// dividesLong reports whether d's digits divide n's, padded with zeros to total.
func dividesLong(n, d *number, total int) bool {
	var modulus, remainder, chunk big.Int
	modulus.SetString(d.head+d.tail, 10)
	scale := big.NewInt(lowLimit)
	for start, end := 0, total%lowDigits; end <= total; start, end = end, end+lowDigits {
		remainder.Mul(&remainder, scale)
		remainder.Add(&remainder, chunk.SetUint64(n.chunk(start, end)))
		remainder.Mod(&remainder, &modulus)
	}
	return remainder.Sign() == 0
}
