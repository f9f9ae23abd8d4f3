#include "textflag.h"

// SPLAT8 fills Y with one byte, and SPLAT128 with 16 bytes, low word first.
#define SPLAT8(value, X, Y) \
	MOVL $value, AX; VMOVD AX, X; VPBROADCASTB X, Y
#define SPLAT128(low, high, X, Y) \
	MOVQ $low, AX; VMOVQ AX, X; MOVQ $high, AX; VPINSRQ $1, AX, X, X; VINSERTI128 $1, X, Y, Y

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

// hi | carried[(hi|3) - lo]. Adding 0x70 with saturation makes VPSHUFB give 0 past the table.
#define MERGE(offset) \
	VMOVDQU offset(DI), Y0; VMOVDQU offset(SI), Y1; \
	VPMAXUB Y0, Y1, Y2; VPMINUB Y0, Y1, Y0; \
	VPOR Y12, Y2, Y1; VPSUBB Y0, Y1, Y1; VPADDUSB Y13, Y1, Y1; \
	VPSHUFB Y1, Y14, Y1; VPOR Y1, Y2, Y2; VMOVDQU Y2, offset(DI)

TEXT ·mergeRegisters(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ steps+16(FP), CX
	SPLAT8(3, X12, Y12)
	SPLAT8(0x70, X13, Y13)
	SPLAT128(0x0202030300010203, 0x0000000001010101, X14, Y14)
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
