//go:build !purego

#include "textflag.h"

#define BROADCAST(value, x, y) \
	MOVL         $value, AX; \
	VMOVD        AX, x; \
	VPBROADCASTB x, y

// func validUTF8Vectors(s string, faults *[3][16]byte) bool
// len(s) is a positive multiple of 32.
TEXT ·validUTF8Vectors(SB), NOSPLIT, $0-25
	MOVQ s_base+0(FP), SI
	MOVQ s_len+8(FP), CX
	MOVQ faults+16(FP), DX
	VBROADCASTI128 0(DX), Y8
	VBROADCASTI128 16(DX), Y9
	VBROADCASTI128 32(DX), Y10
	BROADCAST(0x0f, X11, Y11)
	BROADCAST(0x60, X12, Y12) // taken from E0 or above, leaves the top bit
	BROADCAST(0x70, X13, Y13) // the same for F0
	BROADCAST(0x80, X14, Y14)
	VPXOR Y6, Y6, Y6          // the previous vector
	VPXOR Y7, Y7, Y7          // the faults so far

loop:
	// Y1, Y2 and Y3 are the text one, two and three bytes earlier than Y0.
	VMOVDQU    (SI), Y0
	VPERM2I128 $0x21, Y0, Y6, Y4
	VPALIGNR   $15, Y4, Y0, Y1
	VPALIGNR   $14, Y4, Y0, Y2
	VPALIGNR   $13, Y4, Y0, Y3
	VMOVDQA    Y0, Y6

	// Y4: the faults of each pair.
	VPSRLW  $4, Y1, Y4
	VPAND   Y11, Y4, Y4
	VPSHUFB Y4, Y8, Y4
	VPAND   Y11, Y1, Y1
	VPSHUFB Y1, Y9, Y1
	VPSRLW  $4, Y0, Y0
	VPAND   Y11, Y0, Y0
	VPSHUFB Y0, Y10, Y0
	VPAND   Y1, Y4, Y4
	VPAND   Y0, Y4, Y4

	// Two continuations must meet exactly at third and fourth bytes.
	VPSUBUSB Y12, Y2, Y2
	VPSUBUSB Y13, Y3, Y3
	VPOR     Y3, Y2, Y2
	VPAND    Y14, Y2, Y2
	VPXOR    Y2, Y4, Y4
	VPOR     Y4, Y7, Y7

	ADDQ $32, SI
	SUBQ $32, CX
	JNZ  loop

	VPTEST Y7, Y7
	SETEQ  ret+24(FP)
	VZEROUPPER
	RET
