//go:build direct

#include "textflag.h"

// C needs SP on a multiple of 16, and Go keeps it on one of 8. Each of the two cases has its own
// call, since the assembler's unwind table can only describe a fixed distance to the caller's frame.
TEXT ·Call(SB), NOSPLIT, $0-40
	MOVQ  fn+0(FP), AX
	MOVQ  ptr+8(FP), DI
	MOVQ  a+16(FP), SI
	MOVQ  b+24(FP), DX
	TESTQ $8, SP
	JNZ   pad
	CALL  AX
	MOVQ  AX, ret+32(FP)
	RET

pad:
	ADJSP $8
	CALL  AX
	ADJSP $-8
	MOVQ  AX, ret+32(FP)
	RET
