//go:build !purego

#include "textflag.h"

#define SPLAT(name, word) \
	DATA name+0(SB)/8, $word; \
	DATA name+8(SB)/8, $word; \
	DATA name+16(SB)/8, $word; \
	DATA name+24(SB)/8, $word; \
	GLOBL name(SB), RODATA|NOPTR, $32

SPLAT(twos<>, 0x0202020202020202)
SPLAT(spaces<>, 0x2020202020202020)
SPLAT(backslashes<>, 0x5c5c5c5c5c5c5c5c)

// COPY32 copies the vector at offset AX and leaves in BX a bit for each byte
// that stops the copy. Flipping bit 1 turns a quote into 0x20 and keeps
// control characters below it, so one comparison finds both.
#define COPY32 \
	VMOVDQU   (SI)(AX*1), Y0; \
	VMOVDQU   Y0, (DI)(AX*1); \
	VPXOR     twos<>(SB), Y0, Y1; \
	VPMINUB   spaces<>(SB), Y1, Y2; \
	VPCMPEQB  Y1, Y2, Y1; \
	VPCMPEQB  backslashes<>(SB), Y0, Y2; \
	VPOR      Y1, Y2, Y1; \
	VPMOVMSKB Y1, BX; \
	VPMOVMSKB Y0, DX; \
	ANDL      R8, DX; \
	ORL       DX, BX

// func copyUntil(dst *byte, s string, high uint32) int
TEXT ·copyUntil(SB), NOSPLIT, $0-40
	CMPB ·useAVX2(SB), $0
	JEQ  portable
	MOVQ dst+0(FP), DI
	MOVQ s_base+8(FP), SI
	MOVQ s_len+16(FP), CX
	MOVL high+24(FP), R8
	XORL AX, AX
	TESTQ CX, CX
	JZ   done

	// The last vector may overhang s by 31 bytes. That is safe only while
	// they lie in the page of its last byte.
	LEAQ -1(SI)(CX*1), DX
	ANDL $4095, DX
	CMPL DX, $(4095-31)
	JHI  portable

loop:
	COPY32
	JNZ  stopped
	ADDQ $32, AX
	CMPQ AX, CX
	JLO  loop
	VZEROUPPER
	MOVQ CX, ret+32(FP)
	RET

stopped:
	VZEROUPPER
	TZCNTL  BX, BX // runs as BSF where BMI1 is missing; BX is not zero
	ADDQ    BX, AX
	CMPQ    AX, CX
	CMOVQHI CX, AX // the stop was in the overhang

done:
	MOVQ AX, ret+32(FP)
	RET

portable:
	JMP ·copyUntilPortable(SB)
