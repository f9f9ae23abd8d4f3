//go:build direct

#include "textflag.h"

// The frame leaves room to round SP to the 16 bytes that C requires.
TEXT ·Call(SB), NOSPLIT, $16-40
	MOVQ fn+0(FP), AX
	MOVQ ptr+8(FP), DI
	MOVQ a+16(FP), SI
	MOVQ b+24(FP), DX
	MOVQ SP, BX
	LEAQ 15(BX), CX
	ANDQ $-16, CX
	MOVQ CX, SP
	CALL AX
	MOVQ BX, SP
	MOVQ AX, ret+32(FP)
	RET
