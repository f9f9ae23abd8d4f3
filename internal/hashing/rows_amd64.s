#include "../cpu/splat_amd64.h"
#include "textflag.h"
#include "xxh3_amd64.h"

// XXH3 has a path for each class of lengths, and on real text the CPU cannot guess the next key's.
// So these kernels first make a bit mask of the rows in each class, and then hash class by class.
//
// DI is the hashes, R10 the rows that are left, R11 those of one class, and R12 and R13 describe
// the keys. KEY loads row R9 into SI and CX. Y0 and Y1 hold the lengths, as bytes.

#define START \
	MOVQ secret+0(FP), R8; MOVQ hashes+8(FP), DI; MOVQ rows+16(FP), R10; \
	MOVQ data+24(FP), R12

// CLASS hashes the rows that are left and are no longer than `longest`.
#define CLASS(longest, KEY, HASH, loop, done) \
	SPLAT8(longest, X2, Y2); \
	VPMINUB Y0, Y2, Y3; VPCMPEQB Y0, Y3, Y3; VPMOVMSKB Y3, R11; \
	VPMINUB Y1, Y2, Y3; VPCMPEQB Y1, Y3, Y3; VPMOVMSKB Y3, AX; \
	SHLQ $32, AX; ORQ AX, R11; ANDQ R10, R11; JZ done; \
	XORQ R11, R10; \
	PCALIGN $32; \
loop: \
	TZCNTQ R11, R9; KEY; HASH; MOVQ BX, (DI)(R9*8); \
	BLSRQ R11, R11; JNZ loop; \
	TESTQ R10, R10; JZ finished; \
done:

#define EACH_CLASS(KEY, left) \
	CLASS(0, KEY, HASH_EMPTY, loop0, done0); \
	CLASS(3, KEY, HASH_UP_TO_3, loop3, done3); \
	CLASS(8, KEY, HASH_UP_TO_8, loop8, done8); \
	CLASS(16, KEY, HASH_UP_TO_16, loop16, done16); \
	CLASS(32, KEY, HASH_UP_TO_32, loop32, done32); \
	CLASS(64, KEY, HASH_UP_TO_64, loop64, done64); \
	CLASS(96, KEY, HASH_UP_TO_96, loop96, done96); \
	CLASS(128, KEY, HASH_UP_TO_128, loop128, done128); \
finished: \
	MOVQ R10, left; VZEROUPPER; RET

// MEASURE stores the length of each row up to the last that is wanted, or 255 if it is longer.
#define MEASURE(LENGTH) \
	LZCNTQ R10, AX; MOVL $64, R11; SUBL AX, R11; XORL R9, R9; MOVL $255, DX; \
	PCALIGN $32; \
measure: \
	LENGTH; CMPQ CX, DX; CMOVQHI DX, CX; MOVB CX, (SP)(R9*1); \
	INCQ R9; CMPQ R9, R11; JB measure; \
	VMOVDQU (SP), Y0; VMOVDQU 32(SP), Y1

// AHEAD starts to load the keys of a later chunk, if they follow these in memory. The CPU's own
// prefetcher loses track of rows that are read out of order.
#define AHEAD PREFETCHT0 4096(SI)

#define SPAN LEAQ (R12)(R9*8), CX; MOVQ (CX)(R9*8), SI; MOVQ 8(CX)(R9*8), CX
#define SPAN_LENGTH SPAN; AHEAD; TESTQ SI, SI; CMOVQEQ DX, CX

TEXT ·hashSpans(SB), NOSPLIT, $64-40
	START
	MEASURE(SPAN_LENGTH)
	EACH_CLASS(SPAN, left+32(FP))

#define OFFSET32 MOVL (R13)(R9*4), SI; MOVL 4(R13)(R9*4), CX; SUBL SI, CX; ADDQ R12, SI
#define OFFSET32_LENGTH OFFSET32; AHEAD

TEXT ·hashOffsets32(SB), NOSPLIT, $64-48
	START
	MOVQ offsets+32(FP), R13
	MEASURE(OFFSET32_LENGTH)
	EACH_CLASS(OFFSET32, left+40(FP))

#define OFFSET64 MOVQ (R13)(R9*8), SI; MOVQ 8(R13)(R9*8), CX; SUBQ SI, CX; ADDQ R12, SI
#define OFFSET64_LENGTH OFFSET64; AHEAD

TEXT ·hashOffsets64(SB), NOSPLIT, $64-48
	START
	MOVQ offsets+32(FP), R13
	MEASURE(OFFSET64_LENGTH)
	EACH_CLASS(OFFSET64, left+40(FP))

#define FIXED MOVQ R9, SI; IMULQ CX, SI; ADDQ R12, SI; AHEAD

TEXT ·hashFixed(SB), NOSPLIT, $0-48
	START
	MOVQ         width+32(FP), CX
	VMOVD        CX, X0
	VPBROADCASTB X0, Y0
	VMOVDQA      Y0, Y1
	EACH_CLASS(FIXED, left+40(FP))
