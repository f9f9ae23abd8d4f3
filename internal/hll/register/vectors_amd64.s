#include "../../cpu/splat_amd64.h"
#include "textflag.h"

// hi | learned[(hi|3) - lo]. Adding 0x70 with saturation makes VPSHUFB give 0 past the table.
#define MERGE(offset) \
	VMOVDQU offset(DI), Y0; VMOVDQU offset(SI), Y1; \
	VPMAXUB Y0, Y1, Y2; VPMINUB Y0, Y1, Y0; \
	VPOR Y12, Y2, Y1; VPSUBB Y0, Y1, Y1; VPADDUSB Y13, Y1, Y1; \
	VPSHUFB Y1, Y14, Y1; VPOR Y1, Y2, Y2; VMOVDQU Y2, offset(DI)

TEXT ·mergeSteps(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ steps+16(FP), CX
	SPLAT8(3, X12, Y12)
	SPLAT8(0x70, X13, Y13)
	MOVQ learned+24(FP), AX
	VBROADCASTI128 (AX), Y14
	PCALIGN $32

loop:
	MERGE(0)
	MERGE(32)
	ADDQ $64, SI
	ADDQ $64, DI
	DECQ CX
	JNZ  loop
	VZEROUPPER
	RET

// TOTAL leaves the sum of the four words of Y in AX.
#define TOTAL(Y, X) \
	VEXTRACTI128 $1, Y, X0; VPADDQ X0, X, X; VPSRLDQ $8, X, X0; VPADDQ X0, X, X; VMOVQ X, AX

// A register less 1 must be at least 11, since 0 wraps round. That leaves 13, 14, 15, 17 and 19 as
// the impossible ones below the highest, which a table marks at 20 less the register.
TEXT ·surveySteps(SB), NOSPLIT, $0-49
	MOVQ registers_base+0(FP), SI
	MOVQ registers_len+8(FP), CX
	SPLAT8(1, X8, Y8)
	SPLAT8(19, X9, Y9)
	SPLAT128(0x0101010001000100, 0, X10, Y10)
	VPXOR    Y11, Y11, Y11
	VPXOR    Y3, Y3, Y3     // used
	VPXOR    Y4, Y4, Y4     // sum
	VPXOR    Y5, Y5, Y5     // marks
	VPXOR    Y6, Y6, Y6     // maximum
	VPCMPEQB Y7, Y7, Y7     // minimum, less 1
	PCALIGN  $32

loop:
	VMOVDQU  (SI), Y0
	VPMINUB  Y8, Y0, Y1
	VPSADBW  Y11, Y1, Y1
	VPADDQ   Y1, Y3, Y3
	VPSADBW  Y11, Y0, Y1
	VPADDQ   Y1, Y4, Y4
	VPMAXUB  Y0, Y6, Y6
	VPSUBB   Y8, Y0, Y0
	VPMINUB  Y0, Y7, Y7
	VPSUBUSB Y0, Y9, Y0
	VPSHUFB  Y0, Y10, Y0
	VPOR     Y0, Y5, Y5
	ADDQ     $32, SI
	SUBQ     $32, CX
	JNZ      loop

	TOTAL(Y3, X3)
	MOVQ         AX, used+32(FP)
	TOTAL(Y4, X4)
	MOVQ         AX, sum+40(FP)
	SPLAT8(11, X9, Y9)
	VPSUBUSB     Y7, Y9, Y7
	VPBROADCASTB highest+24(FP), Y9
	VPSUBUSB     Y9, Y6, Y6
	VPOR         Y6, Y5, Y5
	VPOR         Y7, Y5, Y5
	VPTEST       Y5, Y5
	SETNE        impossible+48(FP)
	VZEROUPPER
	RET
