#include "../cpu/splat_amd64.h"
#include "textflag.h"

#define COMBINE(OP) \
	MOVQ dst+0(FP), DI; \
	MOVQ src+8(FP), SI; \
	MOVQ steps+16(FP), CX; \
loop: \
	VMOVDQU (SI), Y0; \
	VMOVDQU 32(SI), Y1; \
	OP      (DI), Y0, Y0; \
	OP      32(DI), Y1, Y1; \
	VMOVDQU Y0, (DI); \
	VMOVDQU Y1, 32(DI); \
	ADDQ    $64, SI; \
	ADDQ    $64, DI; \
	DECQ    CX; \
	JNZ     loop; \
	VZEROUPPER; \
	RET

TEXT ·or(SB), NOSPLIT, $0-24
	COMBINE(VPOR)

TEXT ·and(SB), NOSPLIT, $0-24
	COMBINE(VPAND)

// COUNT turns each byte of Y into its number of set bits, a nibble at a time.
#define COUNT(Y) \
	VPSRLW $4, Y, Y2; VPAND Y14, Y, Y; VPAND Y14, Y2, Y2; \
	VPSHUFB Y, Y13, Y; VPSHUFB Y2, Y13, Y2; VPADDB Y2, Y, Y

TEXT ·popCount(SB), NOSPLIT, $0-24
	MOVQ  words+0(FP), SI
	MOVQ  steps+8(FP), CX
	SPLAT8(0x0f, X14, Y14)
	SPLAT128(0x0302020102010100, 0x0403030203020201, X13, Y13)
	VPXOR Y12, Y12, Y12
	VPXOR Y11, Y11, Y11

loop:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	COUNT(Y0)
	COUNT(Y1)
	VPADDB  Y1, Y0, Y0
	VPSADBW Y12, Y0, Y0
	VPADDQ  Y0, Y11, Y11
	ADDQ    $64, SI
	DECQ    CX
	JNZ     loop

	VEXTRACTI128 $1, Y11, X0
	VPADDQ       X0, X11, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDQ       X1, X0, X0
	VMOVQ        X0, ret+16(FP)
	VZEROUPPER
	RET
