#include "../../cpu/splat_amd64.h"
#include "textflag.h"

TEXT ·lowestRegister(SB), NOSPLIT, $0-25
	MOVQ     registers_base+0(FP), SI
	MOVQ     registers_len+8(FP), CX
	VPCMPEQB Y0, Y0, Y0
	VPCMPEQB Y1, Y1, Y1

loop:
	VPMINUB -32(SI)(CX*1), Y0, Y0
	VPMINUB -64(SI)(CX*1), Y1, Y1
	SUBQ    $64, CX
	JNZ     loop

	VPMINUB      Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPMINUB      X1, X0, X0
	VPSRLW       $8, X0, X1
	VPMINUB      X1, X0, X0
	VPHMINPOSUW  X0, X0
	VMOVD        X0, AX
	MOVB         AX, ret+24(FP)
	VZEROUPPER
	RET

TEXT ·nextAtLeast(SB), NOSPLIT, $0-44
	MOVQ         registers_base+0(FP), SI
	MOVQ         registers_len+8(FP), CX
	VPBROADCASTB least+24(FP), Y0
	XORL         DX, DX
	PCALIGN      $32

loop:
	VPMINUB   (SI)(DX*1), Y0, Y1
	VPCMPEQB  Y0, Y1, Y1
	VPMOVMSKB Y1, AX
	ADDQ      $32, DX
	TESTL     AX, AX
	JNZ       done
	CMPQ      DX, CX
	JB        loop

done:
	SUBQ $32, DX
	MOVQ DX, at+32(FP)
	MOVL AX, marks+40(FP)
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
	VPXOR        Y10, Y10, Y10
	VPSUBB       Y12, Y10, Y12
	MOVQ         tables+32(FP), AX
	PREPARE(Y0, Y5, 0)
	PREPARE(Y1, Y6, 1)
	PREPARE(Y2, Y7, 2)
	PREPARE(Y3, Y8, 3)
	PREPARE(Y4, Y9, 4)
	SPLAT8(0x70, X13, Y13)
	SPLAT8(0x0f, X14, Y14)

run:
	LEAQ    (15*32)(SI), DX        // a nibble counts to 15
	CMPQ    DX, CX
	CMOVQHI CX, DX

vector:
	VPADDB   (SI), Y12, Y10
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

// SUM8 leaves in the four words of Y the sums of eight weights each, times two. That is the mean of a
// register and the byte of Y13 that its spare bits choose, rounded up.
#define SUM8(offset, Y) \
	VMOVDQU offset(SI), Y4; VPAND Y14, Y4, Y; VPSHUFB Y, Y13, Y; VPAVGB Y4, Y, Y; VPSADBW Y15, Y, Y

// MOST leaves in AX the largest 16-bit number of Y, divided by two.
#define MOST(Y, X) \
	VEXTRACTI128 $1, Y, X2; VPMAXUW X2, X, X; VPXOR X3, X, X; VPHMINPOSUW X, X; VMOVD X, AX; \
	NOTL AX; MOVWLZX AX, AX; SHRL $1, AX

TEXT ·sumBlocksAVX2(SB), NOSPLIT, $0-60
	MOVQ      sums_base+0(FP), DI
	MOVQ      sums_len+8(FP), CX
	MOVQ      registers_base+24(FP), SI
	MOVQ      $0x0001000100010001, DX
	SPLAT8(3, X14, Y14)
	SPLAT64($0x09020700, X13, Y13)
	MOVL      $0x10100000, AX
	VMOVD     AX, X11
	VPMOVZXBQ X11, Y12         // 0, 0, 16, 16
	VPERMQ    $0xc0, Y12, Y11  // 0, 0, 0, 16
	VPXOR     Y15, Y15, Y15
	VPXOR     Y8, Y8, Y8
	VPXOR     Y9, Y9, Y9
	VPXOR     Y10, Y10, Y10

block:
	SUM8(0, Y0)
	SUM8(32, Y1)
	SUM8(64, Y2)
	SUM8(96, Y3)
	VPSLLQ  $16, Y1, Y1
	VPSLLQ  $32, Y2, Y2
	VPSLLQ  $48, Y3, Y3
	VPOR    Y1, Y0, Y0
	VPOR    Y3, Y2, Y2
	VPOR    Y2, Y0, Y0    // each word has one sum of each vector
	VPMAXUW Y0, Y8, Y8
	VPERMQ  $0x39, Y0, Y1 // The next sum is in the next word, or one place up in the first.
	VPSRLVQ Y11, Y1, Y1
	VPADDW  Y1, Y0, Y0
	VPMAXUW Y0, Y9, Y9
	VPERMQ  $0x4e, Y0, Y1
	VPSRLVQ Y12, Y1, Y1
	VPADDW  Y1, Y0, Y0
	VPMAXUW Y0, Y10, Y10
	VMOVQ   X0, AX        // the sums of the four vectors
	IMULQ   DX, AX
	SHRQ    $49, AX
	MOVL    AX, (DI)
	ADDQ    $4, DI
	ADDQ    $128, SI
	DECQ    CX
	JNZ     block

	VPCMPEQB X3, X3, X3
	MOST(Y8, X8)
	MOVL     AX, most8+48(FP)
	MOST(Y9, X9)
	MOVL     AX, most16+52(FP)
	MOST(Y10, X10)
	MOVL     AX, most32+56(FP)
	VZEROUPPER
	RET
