#include "textflag.h"

// hi | learned[(hi|3) - lo]. VTBL gives 0 past the table.
#define MERGE(from, into) \
	VUMIN from, into, V16.B16; VUMAX from, into, into; \
	VORR V30.B16, into, from; VSUB V16.B16, from, from; \
	VTBL from, [V31.B16], from; VORR from, into, into

TEXT ·mergeSteps(SB), NOSPLIT, $0-32
	MOVD  dst+0(FP), R0
	MOVD  src+8(FP), R1
	MOVD  steps+16(FP), R2
	MOVD  learned+24(FP), R3
	VLD1  (R3), [V31.B16]
	VMOVI $3, V30.B16

loop:
	VLD1   (R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1.P 64(R1), [V4.B16, V5.B16, V6.B16, V7.B16]
	MERGE(V4.B16, V0.B16)
	MERGE(V5.B16, V1.B16)
	MERGE(V6.B16, V2.B16)
	MERGE(V7.B16, V3.B16)
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0)
	SUBS   $1, R2
	BNE    loop
	RET
