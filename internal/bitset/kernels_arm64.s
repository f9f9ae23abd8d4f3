#include "textflag.h"

// EACH_STEP applies OP(from, into) to 64 bytes of src and dst at a time.
#define EACH_STEP(OP) \
	MOVD dst+0(FP), R0; \
	MOVD src+8(FP), R1; \
	MOVD steps+16(FP), R2; \
loop: \
	VLD1   (R0), [V0.B16, V1.B16, V2.B16, V3.B16]; \
	VLD1.P 64(R1), [V4.B16, V5.B16, V6.B16, V7.B16]; \
	OP(V4.B16, V0.B16); \
	OP(V5.B16, V1.B16); \
	OP(V6.B16, V2.B16); \
	OP(V7.B16, V3.B16); \
	VST1.P [V0.B16, V1.B16, V2.B16, V3.B16], 64(R0); \
	SUBS   $1, R2; \
	BNE    loop; \
	RET

#define UNION(from, into) VORR from, into, into
#define INTERSECT(from, into) VAND from, into, into

TEXT ·or(SB), NOSPLIT, $0-24
	EACH_STEP(UNION)

TEXT ·and(SB), NOSPLIT, $0-24
	EACH_STEP(INTERSECT)

TEXT ·popCount(SB), NOSPLIT, $0-24
	MOVD words+0(FP), R0
	MOVD steps+8(FP), R1
	VEOR V4.B16, V4.B16, V4.B16

loop:
	VLD1.P  64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VCNT    V0.B16, V0.B16
	VCNT    V1.B16, V1.B16
	VCNT    V2.B16, V2.B16
	VCNT    V3.B16, V3.B16
	VADD    V1.B16, V0.B16, V0.B16
	VADD    V3.B16, V2.B16, V2.B16
	VADD    V2.B16, V0.B16, V0.B16
	VUADDLV V0.B16, V0
	VADD    V0.D2, V4.D2, V4.D2
	SUBS    $1, R1
	BNE     loop
	VMOV    V4.D[0], R0
	MOVD    R0, ret+16(FP)
	RET
