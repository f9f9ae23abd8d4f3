#include "textflag.h"

// MASK joins the comparisons of a block's halves, in Y0 and Y1, into the bits of AX.
#define MASK \
	VPMOVMSKB Y0, AX \
	VPMOVMSKB Y1, DX \
	SHLQ      $32, DX \
	ORQ       DX, AX

#define STORE_OFFSET(at) \
	TZCNTQ AX, DX \
	ADDL   BX, DX \
	MOVL   DX, at(R9) \
	BLSRQ  AX, AX

// A loop over a block's matches would end at a point that the CPU cannot predict. So this stores
// scanSlack offsets whether or not they exist, and then keeps the real ones.
//
// func findInBlocks(text *byte, blocks int, wanted byte, offsets *uint32) int
TEXT ·findInBlocks(SB), NOSPLIT, $0-40
	MOVQ         text+0(FP), SI
	MOVQ         blocks+8(FP), CX
	MOVBLZX      wanted+16(FP), AX
	VMOVD        AX, X2
	VPBROADCASTB X2, Y2
	MOVQ         offsets+24(FP), DI
	XORL         BX, BX             // the block's offset
	XORL         R8, R8             // the matches so far
	PCALIGN      $32

block:
	VPCMPEQB (SI)(BX*1), Y2, Y0
	VPCMPEQB 32(SI)(BX*1), Y2, Y1
	MASK
	LEAQ     (DI)(R8*4), R9
	POPCNTQ  AX, DX
	ADDQ     DX, R8

store:
	STORE_OFFSET(0)
	STORE_OFFSET(4)
	STORE_OFFSET(8)
	STORE_OFFSET(12)
	LEAQ 16(R9), R9
	JNZ  store
	ADDQ $64, BX
	DECQ CX
	JNZ  block
	VZEROUPPER
	MOVQ R8, ret+32(FP)
	RET

// Each blank stands at the index of its low four bits. No other byte equals its entry.
DATA blanks<>+0(SB)/8, $0x0000000000000020
DATA blanks<>+8(SB)/8, $0x00000000000a0900
GLOBL blanks<>(SB), RODATA|NOPTR, $16

// func blanksInBlock(text *byte) uint64
TEXT ·blanksInBlock(SB), NOSPLIT, $0-16
	MOVQ           text+0(FP), SI
	VBROADCASTI128 blanks<>(SB), Y2
	VPSHUFB        (SI), Y2, Y0
	VPSHUFB        32(SI), Y2, Y1
	VPCMPEQB       (SI), Y0, Y0
	VPCMPEQB       32(SI), Y1, Y1
	MASK
	VZEROUPPER
	MOVQ           AX, ret+8(FP)
	RET
