#include "textflag.h"

// LEAST leaves the smallest byte of Y in AX.
#define LEAST(Y, X) \
	VEXTRACTI128 $1, Y, X2; VPMINUB X2, X, X; \
	VPSRLW $8, X, X2; VPMINUB X2, X, X; VPHMINPOSUW X, X; VMOVD X, AX

TEXT ·windowsUsed(SB), NOSPLIT, $0-26
	MOVQ     registers_base+0(FP), SI
	MOVQ     registers_len+8(FP), CX
	VPCMPEQB Y3, Y3, Y3
	VMOVDQU  (SI), Y0
	VMOVDQU  (SI), Y1

loop:
	VPMINUB -32(SI)(CX*1), Y0, Y0
	VPMAXUB -32(SI)(CX*1), Y1, Y1
	SUBQ    $32, CX
	JNZ     loop

	LEAST(Y0, X0)
	SHRB  $4, AX
	MOVB  AX, first+24(FP)
	VPXOR Y3, Y1, Y1
	LEAST(Y1, X1)
	NOTB  AX
	SHRB  $4, AX
	MOVB  AX, last+25(FP)
	VZEROUPPER
	RET

#define TALLY(TABLE, COUNTS) VPSHUFB Y10, TABLE, Y11; VPADDB Y11, COUNTS, COUNTS

// FLUSH adds the low and high nibbles of COUNTS to the halves of four words on the stack.
#define FLUSH(COUNTS, offset) \
	VPSRLW $4, COUNTS, Y10; VPAND Y14, Y10, Y10; VPAND Y14, COUNTS, Y11; \
	VPXOR COUNTS, COUNTS, COUNTS; \
	VPSADBW COUNTS, Y10, Y10; VPSADBW COUNTS, Y11, Y11; VPSLLQ $32, Y10, Y10; \
	VPADDQ offset(SP), Y11, Y11; VPADDQ Y10, Y11, Y11; VMOVDQU Y11, offset(SP)

#define PREPARE(TABLE, COUNTS, i) \
	VBROADCASTI128 (16*i)(AX), TABLE; VPXOR COUNTS, COUNTS, COUNTS; VMOVDQU COUNTS, (32*i)(SP)

#define DELIVER(i) \
	MOVQ (32*i)(SP), AX; ADDQ (32*i+8)(SP), AX; ADDQ (32*i+16)(SP), AX; ADDQ (32*i+24)(SP), AX; \
	MOVQ AX, (8*i)(DI)

TEXT ·countWindow(SB), NOSPLIT, $160-48
	MOVQ         registers_base+0(FP), SI
	MOVQ         registers_len+8(FP), CX
	ADDQ         SI, CX
	VPBROADCASTB base+24(FP), Y12
	MOVQ         tables+32(FP), AX
	PREPARE(Y0, Y5, 0)
	PREPARE(Y1, Y6, 1)
	PREPARE(Y2, Y7, 2)
	PREPARE(Y3, Y8, 3)
	PREPARE(Y4, Y9, 4)
	MOVL         $0x70, AX
	VMOVD        AX, X13
	VPBROADCASTB X13, Y13
	MOVL         $0x0f, AX
	VMOVD        AX, X14
	VPBROADCASTB X14, Y14

run:
	LEAQ    (15*32)(SI), DX        // a nibble counts to 15
	CMPQ    DX, CX
	CMOVQHI CX, DX

vector:
	VPXOR    (SI), Y12, Y10
	VPADDUSB Y13, Y10, Y10         // outside the window, the top bit makes VPSHUFB give 0
	TALLY(Y0, Y5)
	TALLY(Y1, Y6)
	TALLY(Y2, Y7)
	TALLY(Y3, Y8)
	TALLY(Y4, Y9)
	ADDQ     $32, SI
	CMPQ     SI, DX
	JB       vector

	FLUSH(Y5, 0)
	FLUSH(Y6, 32)
	FLUSH(Y7, 64)
	FLUSH(Y8, 96)
	FLUSH(Y9, 128)
	CMPQ SI, CX
	JB   run

	MOVQ sums+40(FP), DI
	DELIVER(0)
	DELIVER(1)
	DELIVER(2)
	DELIVER(3)
	DELIVER(4)
	VZEROUPPER
	RET
