package jsontext

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// copyUntilPortable copies s to dst up to its first quote, backslash or
// control character, or its first non-ASCII byte if high asks for that, and
// returns the count. It reads only s, eight bytes at a time.
func copyUntilPortable(dst *byte, s string, high uint32) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	out := unsafe.Slice(dst, len(s))
	in := unsafe.Slice(unsafe.StringData(s), len(s))
	highTops := uint64(int32(high))
	i := 0
	for ; i+8 <= len(in); i += 8 {
		word := binary.LittleEndian.Uint64(in[i:])
		binary.LittleEndian.PutUint64(out[i:], word)
		// A borrow can mark a byte wrongly, but only after a true stop.
		below := (word - ones*' ') | (word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones)
		if stops := (below&^word | word&highTops) & tops; stops != 0 {
			return i + bits.TrailingZeros64(stops)/8
		}
	}
	for ; i < len(in); i++ {
		c := in[i]
		if c < ' ' || c == '"' || c == '\\' || c&byte(high) >= 0x80 {
			break
		}
		out[i] = c
	}
	return i
}
