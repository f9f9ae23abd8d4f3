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

// marks<> marks the registers below 32 that adds cannot make. VTBL gives 0 past the table.
DATA  marks<>+0(SB)/8, $0x0101010101010100
DATA  marks<>+8(SB)/8, $0x0101010001010101
DATA  marks<>+16(SB)/8, $0x0000000001000100
DATA  marks<>+24(SB)/8, $0
GLOBL marks<>(SB), RODATA|NOPTR, $32

#define SURVEY(V) \
	VTBL V, [V30.B16, V31.B16], V2.B16; VORR V2.B16, V18.B16, V18.B16; \
	VUMAX V, V19.B16, V19.B16; \
	VUADDLV V, V2; VADD V2, V17, V17; \
	VUMIN V, V29.B16, V

TEXT ·surveySteps(SB), NOSPLIT, $0-49
	MOVD  registers_base+0(FP), R0
	MOVD  registers_len+8(FP), R1
	MOVBU highest+24(FP), R2
	MOVD  $marks<>(SB), R3
	VLD1  (R3), [V30.B16, V31.B16]
	VMOVI $1, V29.B16
	VDUP  R2, V28.B16
	VMOVI $0, V16.B16              // used
	VMOVI $0, V17.B16              // sum
	VMOVI $0, V18.B16              // marks
	VDUP  R2, V19.B16              // the greater of the maximum and the highest

loop:
	VLD1.P  32(R0), [V0.B16, V1.B16]
	SURVEY(V0.B16)
	SURVEY(V1.B16)
	VADD    V0.B16, V1.B16, V0.B16
	VUADDLV V0.B16, V2
	VADD    V2, V16, V16
	SUBS    $32, R1
	BNE     loop

	VMOV    V16.D[0], R0
	MOVD    R0, used+32(FP)
	VMOV    V17.D[0], R0
	MOVD    R0, sum+40(FP)
	VEOR    V28.B16, V19.B16, V19.B16
	VORR    V19.B16, V18.B16, V18.B16
	VUADDLV V18.B16, V2
	VMOV    V2.D[0], R0
	CMP     $0, R0
	CSET    NE, R0
	MOVB    R0, impossible+48(FP)
	RET
