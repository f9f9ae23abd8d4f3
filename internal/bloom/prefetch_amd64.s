#include "textflag.h"

TEXT ·prefetchBits(SB), NOSPLIT, $0-40
	MOVQ words+0(FP), DI
	MOVQ bits+8(FP), BX
	MOVQ hashes_base+16(FP), SI
	MOVQ hashes_len+24(FP), CX

loop:
	MOVQ       (SI), AX
	MULQ       BX
	SHRQ       $3, DX
	PREFETCHT0 (DI)(DX*1)
	ADDQ       $8, SI
	DECQ       CX
	JNZ        loop
	RET
