#include "go_asm.h"
#include "rows_amd64.h"
#include "textflag.h"

// XXH3-128 for up to 32 rows, class by class as in rows_amd64.h. Each macro leaves the low word in
// R11, and stores the high one, which it computes in R14.

#define WIDE(field) (Secret_wide+field)(R8)
#define STORE_HIGH MOVQ R14, (const_ChunkSize/2*8)(DI)(R9*8)

#define WIDE_EMPTY MOVQ WIDE(wideSecret_empty), R11; MOVQ WIDE(wideSecret_empty+8), R14; STORE_HIGH

#define WIDE_UP_TO_3 \
	MOVL CX, AX; SHRL $1, AX; MOVBLZX (SI)(AX*1), R11; SHLL $8, R11; ORB (SI), R11; \
	SHLL $8, R11; ORL CX, R11; SHLL $8, R11; ORB -1(SI)(CX*1), R11; \
	MOVL R11, R14; BSWAPL R14; ROLL $13, R14; \
	XORQ WIDE(wideSecret_upTo3), R11; XORQ WIDE(wideSecret_upTo3+8), R14; \
	AVALANCHE_TINY(R11); AVALANCHE_TINY(R14); STORE_HIGH

// This takes the key as a word in DX, and its multiplier in R11.
#define WIDE_WORD \
	XORQ WIDE(wideSecret_upTo8), DX; MULXQ R11, R11, R14; LEAQ (R14)(R11*2), R14; \
	MOVQ R14, AX; SHRQ $3, AX; XORQ AX, R11; \
	XOR_SHIFT(35, R11); IMULQ PRIME_MX2, R11; XOR_SHIFT(28, R11); AVALANCHE(R14); STORE_HIGH

#define WIDE_UP_TO_8 \
	MOVL -4(SI)(CX*1), DX; SHLQ $32, DX; MOVL (SI), AX; ORQ AX, DX; \
	MOVQ PRIME_1, R11; LEAQ (R11)(CX*4), R11; WIDE_WORD

#define WIDE_UP_TO_16 \
	MOVQ -8(SI)(CX*1), R14; MOVQ (SI), DX; XORQ R14, DX; XORQ WIDE(wideSecret_upTo16), DX; \
	MULXQ PRIME_1, DX, R11; LEAQ -1(CX), AX; SHLQ $54, AX; ADDQ AX, DX; \
	XORQ WIDE(wideSecret_upTo16+8), R14; ADDQ R14, R11; \
	MOVL R14, R14; MOVL $0x85ebca76, AX; IMULQ AX, R14; ADDQ R11, R14; \
	MOVQ R14, AX; BSWAPQ AX; XORQ AX, DX; \
	MULXQ PRIME_2, R11, AX; IMULQ PRIME_2, R14; ADDQ AX, R14; \
	AVALANCHE(R11); AVALANCHE(R14); STORE_HIGH

#define FOLD_IN(low, high, stripe, R) \
	MOVQ low, AX; XORQ (stripe)(R8), AX; MOVQ high, DX; XORQ (stripe+8)(R8), DX; \
	MULQ DX; XORQ DX, AX; ADDQ AX, R

// WIDE_ROUND mixes in the i-th 16 bytes from the front of the key, and the i-th from its back.
#define WIDE_ROUND(i) \
	FOLD_IN((16*i)(SI), (16*i+8)(SI), 32*i, R11); \
	FOLD_IN((-16*i-16)(SI)(CX*1), (-16*i-8)(SI)(CX*1), 32*i+16, R14); \
	MOVQ (-16*i-16)(SI)(CX*1), AX; ADDQ (-16*i-8)(SI)(CX*1), AX; XORQ AX, R11; \
	MOVQ (16*i)(SI), AX; ADDQ (16*i+8)(SI), AX; XORQ AX, R14

#define ROUNDS_32 WIDE_ROUND(0)
#define ROUNDS_64 WIDE_ROUND(1); ROUNDS_32
#define ROUNDS_96 WIDE_ROUND(2); ROUNDS_64
#define ROUNDS_128 WIDE_ROUND(3); ROUNDS_96

#define WIDE_SUMS(ROUNDS) \
	MOVQ CX, R11; IMULQ PRIME_1, R11; XORL R14, R14; ROUNDS; \
	MOVQ R11, AX; ADDQ R14, R11; IMULQ PRIME_1, AX; IMULQ WIDE(wideSecret_prime4), R14; ADDQ AX, R14; \
	MOVQ CX, AX; SUBQ Secret_seed(R8), AX; IMULQ PRIME_2, AX; ADDQ AX, R14
#define WIDE_AVALANCHE AVALANCHE(R11); AVALANCHE(R14); NEGQ R14; STORE_HIGH

TEXT ·wideRows(SB), 0, $640-16
	START_ROWS
	VZEROUPPER
	CLASS(0, ONE_LINE, WIDE_EMPTY, NOTHING, loop0, done0)
	CLASS(1, ONE_LINE, WIDE_UP_TO_3, NOTHING, loop1, done1)
	CLASS(2, ONE_LINE, WIDE_UP_TO_8, NOTHING, loop2, done2)
	CLASS(3, ONE_LINE, WIDE_UP_TO_16, NOTHING, loop3, done3)
	CLASS(4, ONE_LINE, WIDE_SUMS(ROUNDS_32), WIDE_AVALANCHE, loop4, done4)
	CLASS(5, ONE_LINE, WIDE_SUMS(ROUNDS_64), WIDE_AVALANCHE, loop5, done5)
	CLASS(6, TWO_LINES, WIDE_SUMS(ROUNDS_96), WIDE_AVALANCHE, loop6, done6)
	CLASS(7, TWO_LINES, WIDE_SUMS(ROUNDS_128), WIDE_AVALANCHE, loop7, done7)
	RET

TEXT ·wide8(SB), NOSPLIT, $0-32
	MOVQ secret+0(FP), R8
	MOVQ hashes+8(FP), DI
	MOVQ rows+16(FP), CX
	MOVQ data+24(FP), SI
	MOVQ PRIME_1, R10
	ADDQ $(8*4), R10
	XORL R9, R9
	PCALIGN $32

loop:
	PREFETCHT0 2048(SI)(R9*8)
	MOVQ (SI)(R9*8), DX
	MOVQ R10, R11
	WIDE_WORD
	MOVQ R11, (DI)(R9*8)
	INCQ R9
	CMPQ R9, CX
	JB   loop
	RET
