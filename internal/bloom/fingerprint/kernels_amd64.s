#include "go_asm.h"
#include "textflag.h"

// R8 is the parts, SI the chunk, R9 the chunk ahead, DI the answers, CX the index of a hash, R12 the
// scrambler and R13 the hits.

#define SECONDS 256 // where the Second words of a wide hashing.Chunk start
#define LENGTH 512

#define START \
	MOVQ parts+0(FP), R8; MOVQ chunk+8(FP), SI; MOVQ ahead+16(FP), R9; MOVQ found+24(FP), DI; \
	MOVQ $const_scrambler, R12; XORL R13, R13; VPXOR Y14, Y14, Y14

// SPLIT leaves the part of a chunk's hash in BX, and its value, which may still be 0, in DX.
#define SPLIT(chunk) \
	MOVQ (chunk)(CX*8), DX; IMULQ R12, DX; RORXQ $56, DX, DX; \
	MOVBLZX DX, BX; SHLL $5, BX; ADDQ R8, BX; ADDQ SECONDS(chunk)(CX*8), DX

// HOME leaves the index of the value's first slot in R10, and the slots in R11.
#define HOME MULXQ (part_slots+8)(BX), AX, R10; ANDQ $-8, R10; MOVQ part_slots(BX), R11

// Stale words beyond the end of the chunk ahead still lead to a line of the set.
#define PREFETCH SPLIT(R9); HOME; PREFETCHT0 (R11)(R10*8)

#define LOCATE SPLIT(SI); CMPQ DX, $1; ADCQ $0, DX; HOME; VMOVQ DX, X0; VPBROADCASTQ X0, Y0

#define ANSWER MOVB AX, (DI)(CX*1); ADDQ AX, R13

// LOOK_UP and ADD search the line at R10, and jump if it is full of other values. A line fills from its
// start, so a lookup needs only the last slot to know that.
#define LOOK_UP(crowded) \
	VPCMPEQQ (R11)(R10*8), Y0, Y1; VPCMPEQQ 32(R11)(R10*8), Y0, Y2; VPOR Y1, Y2, Y1; \
	VMOVMSKPD Y1, AX; CMPL AX, $1; SBBQ AX, AX; TESTQ AX, 56(R11)(R10*8); JNZ crowded; \
	INCL AX; ANSWER

// The value is stored even if it was there, since a branch on that could not be predicted.
#define ADD(crowded) \
	VMOVDQU (R11)(R10*8), Y1; VMOVDQU 32(R11)(R10*8), Y2; \
	VPCMPEQQ Y0, Y1, Y3; VPCMPEQQ Y14, Y1, Y1; VPOR Y3, Y1, Y1; \
	VPCMPEQQ Y0, Y2, Y3; VPCMPEQQ Y14, Y2, Y2; VPOR Y3, Y2, Y2; \
	VPACKSSDW Y2, Y1, Y1; VPERMQ $0xd8, Y1, Y1; VMOVMSKPS Y1, AX; \
	TZCNTL AX, AX; JCS crowded; ADDQ AX, R10; \
	XORL AX, AX; CMPQ (R11)(R10*8), DX; SETEQ AX; ANSWER; \
	MOVQ DX, (R11)(R10*8); XORL $1, AX; ADDL AX, part_count(BX)

#define NEXT_LINE MOVQ (part_slots+8)(BX), AX; DECQ AX; ADDQ $8, R10; ANDQ AX, R10

// EACH_HASH makes two passes. The first puts off the hashes whose line is crowded, in the bits of R14,
// and prefetches the lines that follow. If CHECK jumps, the hash is left to Go, in the bits of R15.
#define EACH_HASH(CHECK, SEARCH) \
	XORL CX, CX; XORL R14, R14; XORL R15, R15; \
	PCALIGN $32; \
first: \
	PREFETCH; LOCATE; CHECK(leaveFirst); SEARCH(putOff); \
firstDone: \
	INCQ CX; CMPQ CX, LENGTH(SI); JB first; \
	TESTL R14, R14; JNZ second; JMP done; \
putOff: \
	PREFETCHT0 64(R11)(R10*8); PREFETCHT0 128(R11)(R10*8); BTSL CX, R14; JMP firstDone; \
leaveFirst: \
	BTSL CX, R15; JMP firstDone; \
leaveSecond: \
	BTSL CX, R15; JMP secondDone; \
second: \
	TZCNTL R14, CX; LOCATE; CHECK(leaveSecond); \
crowded: \
	NEXT_LINE; SEARCH(crowded); \
secondDone: \
	BLSRL R14, R14; JNZ second; \
done: \
	VZEROUPPER

#define NOT_FULL(leave) CMPL part_limit(BX), $0; JEQ leave
#define BELOW_LIMIT(leave) MOVL part_count(BX), AX; CMPL AX, part_limit(BX); JAE leave

TEXT ·hasSums(SB), NOSPLIT, $0-48
	START
	EACH_HASH(NOT_FULL, LOOK_UP)
	MOVQ R13, hits+32(FP)
	MOVQ R15, left+40(FP)
	RET

TEXT ·addSums(SB), NOSPLIT, $0-48
	START
	EACH_HASH(BELOW_LIMIT, ADD)
	MOVQ R13, hits+32(FP)
	MOVQ R15, left+40(FP)
	RET
