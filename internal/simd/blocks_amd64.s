#include "textflag.h"

// Where each lane's six bits lie in the remixed hash.
DATA shifts<>+0(SB)/8, $58
DATA shifts<>+8(SB)/8, $52
DATA shifts<>+16(SB)/8, $46
DATA shifts<>+24(SB)/8, $40
DATA shifts<>+32(SB)/8, $34
DATA shifts<>+40(SB)/8, $28
DATA shifts<>+48(SB)/8, $22
DATA shifts<>+56(SB)/8, $16
GLOBL shifts<>(SB), RODATA|NOPTR, $64

#define START \
	MOVQ words_base+0(FP), DI; \
	MOVQ words_len+8(FP), DX; \
	MOVQ hashes_base+24(FP), SI; \
	MOVQ hashes_len+32(FP), R8; \
	MOVQ ahead+48(FP), R9; \
	MOVQ $0xd1342543de82ef95, R10; \
	MOVQ $0x9e3779b97f4a7c15, R11; \
	VMOVDQU shifts<>+0(SB), Y14; \
	VMOVDQU shifts<>+32(SB), Y13; \
	VPCMPEQQ Y11, Y11, Y11; VPSRLQ $58, Y11, Y12; VPSRLQ $63, Y11, Y11; \
	XORL CX, CX; \
	PCALIGN $32

// LOCATE leaves the block's first word index in BX, and the key's eight bits in Y0 and Y1.
#define LOCATE \
	MULXQ (R9)(CX*8), BX, BX; PREFETCHT0 (DI)(BX*8); \
	MOVQ (SI)(CX*8), AX; MULXQ AX, BX, BX; ANDQ $-8, BX; \
	IMULQ R10, AX; ADDQ R11, AX; VMOVQ AX, X0; VPBROADCASTQ X0, Y1; \
	VPSRLVQ Y14, Y1, Y0; VPSRLVQ Y13, Y1, Y1; \
	VPAND Y12, Y0, Y0; VPAND Y12, Y1, Y1; \
	VPSLLVQ Y0, Y11, Y0; VPSLLVQ Y1, Y11, Y1

TEXT ·setBlocks(SB), NOSPLIT, $0-56
	START

loop:
	LOCATE
	VPOR    (DI)(BX*8), Y0, Y0
	VPOR    32(DI)(BX*8), Y1, Y1
	VMOVDQU Y0, (DI)(BX*8)
	VMOVDQU Y1, 32(DI)(BX*8)
	INCQ    CX
	CMPQ    CX, R8
	JB      loop
	VZEROUPPER
	RET

TEXT ·testBlocks(SB), NOSPLIT, $0-72
	MOVQ results+56(FP), R12
	XORL R13, R13
	START

loop:
	LOCATE
	VMOVDQU (DI)(BX*8), Y2
	VMOVDQU 32(DI)(BX*8), Y3
	VPANDN  Y0, Y2, Y0
	VPANDN  Y1, Y3, Y1
	VPOR    Y0, Y1, Y0
	XORL    AX, AX
	VPTEST  Y0, Y0
	SETEQ   AX
	MOVB    AX, (R12)(CX*1)
	ADDQ    AX, R13
	INCQ    CX
	CMPQ    CX, R8
	JB      loop
	MOVQ    R13, ret+64(FP)
	VZEROUPPER
	RET
