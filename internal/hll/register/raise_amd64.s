#include "textflag.h"

// Scalar, but with the LZCNT and MULX that Go may not assume.
TEXT ·raiseAll(SB), NOSPLIT, $0-48
	MOVQ registers_base+0(FP), DI
	MOVQ registers_len+8(FP), DX
	MOVQ hashes_base+24(FP), SI
	MOVQ hashes_len+32(FP), CX
	LEAQ ·carried(SB), R8
	MOVQ DX, R9
	SHRQ $1, R9                    // the bit that ends the run of zeros
	LEAQ (SI)(CX*8), SI
	NEGQ CX
	PCALIGN $32

loop:
	MOVQ    (SI)(CX*8), AX
	MULXQ   AX, AX, BX             // BX: the register's index; AX: the other bits
	ORQ     R9, AX
	LZCNTQ  AX, AX
	LEAQ    12(AX*4), AX
	MOVBLZX (DI)(BX*1), R10
	MOVQ    R10, R11
	SUBQ    AX, R11
	CMOVQCS AX, R10
	ANDL    $511, R11
	ORB     (R8)(R11*1), R10
	MOVB    R10, (DI)(BX*1)
	INCQ    CX
	JNZ     loop
	RET
