// clang-format off
#include "../cpu/splat_amd64.h"
#include "xxh3_amd64.h"

// XXH3 has a path for each class of lengths, and on real text the CPU cannot guess the next key's.
// So the kernels first make a bit mask of the rows in each class, and then hash class by class.
//
// DI is the hashes, R10 the rows that are left, BX those of one class, and R12 and R13 describe
// the keys. KEY loads row R9 into SI and CX. Y0 and Y1 hold the lengths, as bytes.

#define START \
	MOVQ secret+0(FP), R8; MOVQ hashes+8(FP), DI; MOVQ rows+16(FP), R10; \
	MOVQ data+24(FP), R12

// These start to load the keys of a later chunk, if they follow this one's in memory. The CPU's own
// prefetcher loses track of rows that are read out of order.
#define ONE_LINE PREFETCHT0 8192(SI)
#define TWO_LINES ONE_LINE; PREFETCHT0 (8192+64)(SI)

// CLASS hashes the rows that are left and are no longer than `longest`.
#define CLASS(longest, KEY, AHEAD, HASH, loop, done) \
	SPLAT8(longest, X2, Y2); \
	VPMINUB Y0, Y2, Y3; VPCMPEQB Y0, Y3, Y3; VPMOVMSKB Y3, BX; \
	VPMINUB Y1, Y2, Y3; VPCMPEQB Y1, Y3, Y3; VPMOVMSKB Y3, AX; \
	SHLQ $32, AX; ORQ AX, BX; ANDQ R10, BX; JZ done; \
	XORQ BX, R10; \
	PCALIGN $32; \
loop: \
	TZCNTQ BX, R9; KEY; AHEAD; HASH; MOVQ R11, (DI)(R9*8); \
	BLSRQ BX, BX; JNZ loop; \
	TESTQ R10, R10; JZ finished; \
done:

// MEASURE stores the length of each row up to the last that is wanted, or 255 if it is longer.
#define MEASURE(LENGTH) \
	LZCNTQ R10, AX; MOVL $64, BX; SUBL AX, BX; XORL R9, R9; MOVL $255, DX; \
	PCALIGN $32; \
measure: \
	LENGTH; CMPQ CX, DX; CMOVQHI DX, CX; MOVB CX, (SP)(R9*1); \
	INCQ R9; CMPQ R9, BX; JB measure; \
	VMOVDQU (SP), Y0; VMOVDQU 32(SP), Y1

#define SPAN LEAQ (R12)(R9*8), CX; MOVQ (CX)(R9*8), SI; MOVQ 8(CX)(R9*8), CX
#define OFFSET32 MOVL (R13)(R9*4), SI; MOVL 4(R13)(R9*4), CX; SUBL SI, CX; ADDQ R12, SI
#define OFFSET64 MOVQ (R13)(R9*8), SI; MOVQ 8(R13)(R9*8), CX; SUBQ SI, CX; ADDQ R12, SI
#define FIXED MOVQ R9, SI; IMULQ CX, SI; ADDQ R12, SI
#define SPAN_LENGTH SPAN; TESTQ SI, SI; CMOVQEQ DX, CX

// MEASURE_32 is MEASURE(SPAN_LENGTH) for 32 spans. It halves their lengths' width three times, with
// saturation, and then interleaves the even rows, in the low lane, with the odd ones.
#define START_MEASURING VPXOR Y12, Y12, Y12; VPCMPEQB Y14, Y14, Y14; VPSRLD $24, Y14, Y13; VPSRLW $8, Y14, Y14
#define MEASURE_4(at, Y) \
	PREFETCHT0 (at+2048)(R12); \
	VMOVDQU (at)(R12), Y2; VPUNPCKHQDQ (at+32)(R12), Y2, Y; VPUNPCKLQDQ (at+32)(R12), Y2, Y2; \
	VPCMPEQQ Y12, Y2, Y2; VPOR Y2, Y, Y; VPMINUD Y13, Y, Y
#define MEASURE_8(at, Y) MEASURE_4(at, Y); MEASURE_4(at+64, Y3); VPACKUSDW Y3, Y, Y
#define MEASURE_16(at, Y) MEASURE_8(at, Y); MEASURE_8(at+128, Y4); VPACKUSWB Y4, Y, Y; VPMINUW Y14, Y, Y
#define MEASURE_32(at, X, Y) \
	MEASURE_16(at, Y); MEASURE_16(at+256, Y5); VPACKUSWB Y5, Y, Y; \
	VEXTRACTI128 $1, Y, X2; VPUNPCKHBW X2, X, X3; VPUNPCKLBW X2, X, X; VINSERTI128 $1, X3, Y, Y
