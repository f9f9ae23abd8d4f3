#include "go_asm.h"
#include "kernels_amd64.h"
#include "textflag.h"

#define START_CLASSIC START; MOVL $6, R9; MOVL $1, R12
#define PROBE(H) PLACE(H); REMIX(H)
#define SET(H) PROBE(H); SET_PLACE
#define TEST(H) PROBE(H); TEST_PLACE

// REPEAT does STEP as many times as CX says, which is at least once.
#define REPEAT(STEP) \
more: \
	STEP(BX); DECL CX; JZ done; \
	STEP(BX); DECL CX; JZ done; \
	STEP(BX); DECL CX; JZ done; \
	STEP(BX); DECL CX; JZ done; \
	STEP(BX); DECL CX; JZ done; \
	STEP(BX); DECL CX; JZ done; \
	STEP(BX); DECL CX; JNZ more; \
done:

// This loads the line of the next probe if the key has not missed, and else the first line.
#define PREFETCH_UNLESS_ZERO \
	JEQ cached; \
	MULXQ BX, AX, AX; SHRXQ R9, AX, AX; IMULQ R12, AX; PREFETCHT0 (DI)(AX*8); \
cached:

#define NEXT_FOUR \
	MOVQ hashes_base+8(FP), AX; \
	MOVQ (AX)(R8*8), BX; MOVQ 8(AX)(R8*8), R13; MOVQ 16(AX)(R8*8), R14; MOVQ 24(AX)(R8*8), R15; \
	MOVL probes-8(SP), CX

// This and testProbes take four keys at a time, whose remixes do not wait for each other.
TEXT ·addProbes(SB), NOSPLIT, $8-32
	START_CLASSIC
	MOVL PROBES, AX
	MOVL AX, probes-8(SP)
	XORL R8, R8

four:
	NEXT_FOUR
	PCALIGN $32

probe:
	SET(BX); SET(R13); SET(R14); SET(R15)
	DECL CX
	JNZ  probe
	ADDQ $4, R8
	CMPQ R8, hashes_len+16(FP)
	JB   four
	RET

// Each key has a register for its answer, so the remix takes its constants from memory.
#define TEST_INTO(H, ALL) \
	PLACE(H); IMULQ multiplier-16(SP), H; ADDQ increment-24(SP), H; \
	SHRXQ AX, (DI)(SI*8), AX; ANDL AX, ALL

TEXT ·testProbes(SB), NOSPLIT, $32-48
	START_CLASSIC
	MOVL PROBES, AX
	MOVL AX, probes-8(SP)
	MOVQ R10, multiplier-16(SP)
	MOVQ R11, increment-24(SP)
	MOVQ $0, hits+40(FP)
	XORL R8, R8

four:
	NEXT_FOUR
	MOVQ R8, next-32(SP)
	MOVL $1, R8
	MOVL R8, R10
	MOVL R8, R11
	MOVL R8, R12
	PCALIGN $32

probe:
	TEST_INTO(BX, R12); TEST_INTO(R13, R11); TEST_INTO(R14, R10); TEST_INTO(R15, R8)
	DECL    CX
	JNZ     probe
	SHLL    $8, R11; SHLL $16, R10; SHLL $24, R8
	ORL     R11, R12; ORL R10, R8; ORL R8, R12
	MOVQ    next-32(SP), R8
	MOVQ    found+32(FP), AX
	MOVL    R12, (AX)(R8*1)
	POPCNTL R12, R12
	ADDQ    R12, hits+40(FP)
	ADDQ    $4, R8
	CMPQ    R8, hashes_len+16(FP)
	JB      four
	RET

// TEST_AND_SET counts down in R12 the probes that hit.
#define TEST_AND_SET(H) PROBE(H); MOVQ (DI)(SI*8), R14; BTSQ AX, R14; MOVQ R14, (DI)(SI*8); SBBL $0, R12

TEXT ·testAndAddProbes(SB), NOSPLIT, $0-48
	START_CLASSIC
	MOVQ $0, hits+40(FP)
	MOVQ hashes_base+8(FP), R13
	XORL R15, R15
	PCALIGN $32

key:
	MOVQ  (R13)(R15*8), BX
	MOVL  PROBES, CX
	MOVL  CX, R12
	REPEAT(TEST_AND_SET)
	TESTL R12, R12
	SETEQ CX
	MOVQ  found+32(FP), AX
	MOVB  CX, (AX)(R15*1)
	ADDQ  CX, hits+40(FP)
	INCQ  R15
	CMPQ  R15, hashes_len+16(FP)
	JB    key
	RET

TEXT ·addRound(SB), NOSPLIT, $0-33
	START_CLASSIC
	MOVQ hashes_base+8(FP), R13
	MOVQ hashes_len+16(FP), R15
	PCALIGN $32

key:
	MOVQ (R13), BX
	SET(BX)
	MOVQ BX, (R13)
	CMPB prefetch+32(FP), $0
	PREFETCH_UNLESS_ZERO
	ADDQ $8, R13
	DECQ R15
	JNZ  key
	RET

TEXT ·testRound(SB), NOSPLIT, $0-48
	START_CLASSIC
	MOVQ from+8(FP), R13
	MOVQ keys+24(FP), R15          // those still to probe
	XORL R14, R14                  // those that have hit
	PCALIGN $32

key:
	TZCNTQ R15, R8
	MOVQ   (R13)(R8*8), BX
	MOVL   probes+32(FP), CX
	MOVL   $1, R12
	REPEAT(TEST)
	MOVQ   to+16(FP), AX
	MOVQ   BX, (AX)(R8*8)
	CMPB   prefetch+36(FP), $0
	PREFETCH_UNLESS_ZERO
	SHLXQ  R8, R12, R12
	ORQ    R12, R14
	BLSRQ  R15, R15
	JNZ    key
	MOVQ   R14, hit+40(FP)
	RET

// This takes the keys from the last to the first, and shifts each answer into R14.
TEXT ·testFirstTwo(SB), NOSPLIT, $0-48
	START_CLASSIC
	MOVQ hashes_base+8(FP), R13
	MOVQ hashes_len+16(FP), CX
	MOVQ to+32(FP), R15
	XORL R14, R14
	PCALIGN $32

key:
	MOVQ  -8(R13)(CX*8), BX
	PROBE(BX)
	SHRXQ AX, (DI)(SI*8), R12
	PROBE(BX)
	SHRXQ AX, (DI)(SI*8), AX
	MOVQ  BX, -8(R15)(CX*8)
	ANDL  R12, AX
	ANDL  $1, AX
	LEAQ  (AX)(R14*2), R14
	DECQ  CX
	JNZ   key
	MOVQ  R14, hit+40(FP)
	RET
