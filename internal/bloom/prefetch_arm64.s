#include "textflag.h"

TEXT ·prefetchBits(SB), NOSPLIT, $0-40
	MOVD words+0(FP), R0
	MOVD bits+8(FP), R1
	MOVD hashes_base+16(FP), R2
	MOVD hashes_len+24(FP), R3

loop:
	MOVD.P 8(R2), R4
	UMULH  R1, R4, R4
	ADD    R4>>3, R0, R4
	PRFM   (R4), PLDL1KEEP
	SUBS   $1, R3
	BNE    loop
	RET
