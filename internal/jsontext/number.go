package jsontext

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// A Window is room for any number or time, with the overhang of word stores.
// The Put functions write at its start and return the token's length.
type Window [48]byte

const asciiZeros = 0x3030303030303030

// eightDigits returns the decimal digits of v, which is below 1e8, one in each
// byte with the most significant in the lowest. It halves all groups at once:
// 8 digits to 4+4, to 2+2+2+2, to singles.
func eightDigits(v uint64) uint64 {
	upper := v * 109951163 >> 40 // v / 10000
	fours := upper | (v-upper*10000)<<32
	upper = fours * 10486 >> 20 & 0x0000007f0000007f // each / 100
	return splitPairs(upper | (fours-upper*100)<<16)
}

// splitPairs turns four 16-bit numbers below 100 into two digits each.
func splitPairs(pairs uint64) uint64 {
	tens := pairs * 103 >> 10 & 0x000f000f000f000f
	return tens | (pairs-tens*10)<<8
}

// putLeading writes digits without their leading zeros, keeping the last one.
func putLeading(w []byte, digits uint64) int {
	zeroBits := bits.TrailingZeros64(digits|1<<56) & 56
	binary.LittleEndian.PutUint64(w, (digits|asciiZeros)>>zeroBits)
	return 8 - zeroBits>>3
}

// putFraction writes digits, not all zero, without their trailing zeros.
func putFraction(w []byte, digits uint64) int {
	binary.LittleEndian.PutUint64(w, digits|asciiZeros)
	return (bits.Len64(digits) + 7) >> 3
}

// PutInt writes v in decimal.
func PutInt(w *Window, v int64) int {
	if uint64(v) < 1e8 {
		return putLeading(w[:], eightDigits(uint64(v)))
	}
	if v < 0 {
		w[0] = '-'
		return 1 + putUint(w[1:], -uint64(v))
	}
	return putUint(w[:], uint64(v))
}

// PutUint writes v in decimal.
func PutUint(w *Window, v uint64) int { return putUint(w[:], v) }

func putUint(w []byte, v uint64) int {
	if v < 1e8 {
		return putLeading(w, eightDigits(v))
	}
	n := putUint(w, v/1e8)
	binary.LittleEndian.PutUint64(w[n:], eightDigits(v%1e8)|asciiZeros)
	return n + 8
}

// PutFloat64 writes the shortest decimal that reads back as f, in the form that
// encoding/json uses. It returns 0 for NaN and the infinities.
func PutFloat64(w *Window, f float64) int {
	abs := math.Abs(f)
	sign := int(math.Float64bits(f) >> 63)
	w[0] = '-'
	if abs >= 1e-6 && abs < 1e7 {
		// No two decimals of at most 15 digits share a float64. The division
		// rounds as a parser does, so if it gives f, this one is the shortest.
		scaled := int64(abs*1e8 + 0.5)
		if float64(scaled)/1e8 == abs {
			whole := uint64(int64(abs))
			n := sign + putLeading(w[sign:], eightDigits(whole))
			if fraction := uint64(scaled) - whole*1e8; fraction != 0 {
				w[n] = '.'
				n += 1 + putFraction(w[n+1:], eightDigits(fraction))
			}
			return n
		}
	} else if abs < 1e15 && float64(int64(abs)) == abs {
		return sign + putUint(w[sign:], uint64(int64(abs)))
	}
	return putShortest(w, f, 64, abs < 1e-6 || abs >= 1e21)
}

// PutFloat32 is PutFloat64 at single precision.
func PutFloat32(w *Window, f float32) int {
	abs := max(f, -f)
	return putShortest(w, float64(f), 32, abs != 0 && abs < 1e-6 || abs >= 1e21)
}

func putShortest(w *Window, f float64, bitSize int, withExponent bool) int {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return 0
	}
	if !withExponent {
		return len(strconv.AppendFloat(w[:0], f, 'f', -1, bitSize))
	}
	n := len(strconv.AppendFloat(w[:0], f, 'e', -1, bitSize))
	if w[n-3] == '-' && w[n-2] == '0' { // strconv pads e-7 to e-07
		w[n-2] = w[n-1]
		n--
	}
	return n
}
