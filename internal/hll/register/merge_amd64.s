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
