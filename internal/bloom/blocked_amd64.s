#include "../hashing/rows_amd64.h"
#include "go_asm.h"
#include "textflag.h"

// Each action has two kernels. One probes for a list of hashes. The other does so while it hashes the
// next chunk, so that the vector units and the multiplier work at once.
//
// R12 is the table's words. R13 walks through the hashes, and R14 through the answers. Hashing needs
// the other registers, so the table's size in words lies in the frame.

#define START_BLOCKS \
	MOVQ t+16(FP), AX; MOVQ table_words(AX), R12; \
	MOVQ (table_geometry+geometry_bits)(AX), AX; SHRQ $6, AX; MOVQ AX, size-8(SP); \
	MOVQ probed+24(FP), R13; MOVQ found+32(FP), R14; LEAQ ·laneFields(SB), AX; \
	VMOVDQU (AX), Y14; VMOVDQU 32(AX), Y13; VPBROADCASTQ 64(AX), Y12; VPBROADCASTQ 72(AX), Y11

// MULX never gets a memory operand: see kernels_amd64.h.
#define PREFETCH_BLOCK MOVQ size-8(SP), DX; MULXQ R11, AX, AX; PREFETCHT0 (R12)(AX*8)

// LOCATE leaves the index of the block's first word in DX, and each lane's bit number in Y0 and Y1.
#define LOCATE \
	MOVQ (R13), AX; ADDQ $8, R13; MOVQ size-8(SP), DX; MULXQ AX, DX, DX; ANDQ $-8, DX; \
	IMULQ ·remixConstants+0(SB), AX; ADDQ ·remixConstants+8(SB), AX; VMOVQ AX, X0; VPBROADCASTQ X0, Y1; \
	VPSHUFB Y14, Y1, Y1; VPMULLW Y13, Y1, Y1; VPMULHUW Y12, Y1, Y0; VPSRLQ $58, Y1, Y1

#define LOW_HALF (R12)(DX*8)
#define HIGH_HALF 32(R12)(DX*8)
#define LOAD_BLOCK VMOVDQU LOW_HALF, Y2; VMOVDQU HIGH_HALF, Y3
#define MAKE_BITS VPSLLVQ Y0, Y11, Y0; VPSLLVQ Y1, Y11, Y1
#define SET_BITS(low, high) VPOR low, Y0, Y0; VPOR high, Y1, Y1; VMOVDQU Y0, LOW_HALF; VMOVDQU Y1, HIGH_HALF
#define ANSWER(SET_IF) SET_IF (R14); INCQ R14

#define ADD_BLOCK LOCATE; MAKE_BITS; SET_BITS(LOW_HALF, HIGH_HALF)
#define TEST_BLOCK \
	LOCATE; LOAD_BLOCK; VPSRLVQ Y0, Y2, Y2; VPSRLVQ Y1, Y3, Y3; VPAND Y2, Y3, Y2; VPTEST Y11, Y2; ANSWER(SETCS)
#define TEST_AND_ADD_BLOCK \
	LOCATE; MAKE_BITS; LOAD_BLOCK; VPANDN Y0, Y2, Y4; VPANDN Y1, Y3, Y5; VPOR Y4, Y5, Y4; VPTEST Y4, Y4; \
	ANSWER(SETEQ); SET_BITS(Y2, Y3)

#define EACH_HASH(PROBE) \
	MOVQ ahead+0(FP), SI; MOVQ n+8(FP), CX; START_BLOCKS; \
	PCALIGN $32; \
key: \
	MOVQ (SI), R11; PREFETCH_BLOCK; PROBE; ADDQ $8, SI; DECQ CX; JNZ key; \
	VZEROUPPER; RET

#define WHILE_HASHING(PROBE) START_ROWS; START_BLOCKS; HASH_ROWS(PROBE, PREFETCH_BLOCK); VZEROUPPER; RET

TEXT ·addBlocks(SB), NOSPLIT, $8-40
	EACH_HASH(ADD_BLOCK)

TEXT ·testBlocks(SB), NOSPLIT, $8-40
	EACH_HASH(TEST_BLOCK)

TEXT ·testAndAddBlocks(SB), NOSPLIT, $8-40
	EACH_HASH(TEST_AND_ADD_BLOCK)

TEXT ·addWhileHashing(SB), 0, $648-40
	WHILE_HASHING(ADD_BLOCK)

TEXT ·testWhileHashing(SB), 0, $648-40
	WHILE_HASHING(TEST_BLOCK)

TEXT ·testAndAddWhileHashing(SB), 0, $648-40
	WHILE_HASHING(TEST_AND_ADD_BLOCK)
