//go:build direct

#include "textflag.h"

// Go keeps the frame pointer just below SP, so SP moves past it while C runs. The unwind table
// places the return address at SP, wherever that is, so it gets a copy there.
TEXT ·Call(SB), NOSPLIT, $0-40
	MOVD fn+0(FP), R3
	MOVD ptr+8(FP), R0
	MOVD a+16(FP), R1
	MOVD b+24(FP), R2
	SUB  $16, RSP
	MOVD LR, (RSP)
	CALL (R3)
	ADD  $16, RSP
	MOVD R0, ret+32(FP)
	RET
