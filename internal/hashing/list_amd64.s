#include "go_asm.h"
#include "rows_amd64.h"
#include "entries_amd64.h"
#include "textflag.h"

// Throughout, R10 is a row, BX the number of rows, R12 the Data, and R13 the spans or the offsets.

// BY_SHAPE falls through for keys of one width.
#define BY_SHAPE \
	MOVQ Rows_Data(R8), R12; MOVQ Rows_Spans(R8), R13; TESTQ R13, R13; JNZ spans; \
	ORQ Rows_Offsets32(R8), R13; JNZ offsets32; ORQ Rows_Offsets64(R8), R13; JNZ offsets64

// For each shape, ONE puts the start of row R10 in SI and its length in CX. FOUR puts those of four
// rows, from R10+i on, in Y2 and Y. A span with no data gets a length that is too long.

#define ONE_SPAN \
	LEAQ (R13)(R10*8), CX; MOVQ (CX)(R10*8), SI; MOVQ 8(CX)(R10*8), CX; TESTQ SI, SI; CMOVQEQ DX, CX
#define FOUR_SPANS(i, Y) \
	PREFETCHT0 (16*(i)+2048)(R13)(AX*2); \
	VMOVDQU (16*(i))(R13)(AX*2), X2; VINSERTI128 $1, (16*(i)+32)(R13)(AX*2), Y2, Y2; \
	VMOVDQU (16*(i)+16)(R13)(AX*2), X5; VINSERTI128 $1, (16*(i)+48)(R13)(AX*2), Y5, Y5; \
	VPUNPCKHQDQ Y5, Y2, Y; VPUNPCKLQDQ Y5, Y2, Y2; VPCMPEQQ Y12, Y2, Y5; VPOR Y5, Y, Y

#define ONE_OFFSET32 MOVL (R13)(R10*4), SI; MOVL 4(R13)(R10*4), CX; SUBL SI, CX; ADDQ R12, SI
#define FOUR_OFFSETS32(i, Y) \
	VPMOVZXDQ (4*(i))(R13)(R10*4), Y2; VPMOVZXDQ (4*(i)+4)(R13)(R10*4), Y; VPSUBQ Y2, Y, Y; VPADDQ Y13, Y2, Y2

#define ONE_OFFSET64 MOVQ (R13)(R10*8), SI; MOVQ 8(R13)(R10*8), CX; SUBQ SI, CX; ADDQ R12, SI
#define FOUR_OFFSETS64(i, Y) \
	VMOVDQU (8*(i))(R13)(AX*1), Y2; VMOVDQU (8*(i)+8)(R13)(AX*1), Y; VPSUBQ Y2, Y, Y; VPADDQ Y13, Y2, Y2

// Y13 walks through the data, Y11 is the width, and Y10 is four times that.
#define ONE_FIXED MOVQ Rows_Width(R8), CX; MOVQ R10, SI; IMULQ CX, SI; ADDQ R12, SI
#define FOUR_FIXED(i, Y) VMOVDQA Y13, Y2; VPADDQ Y10, Y13, Y13; VMOVDQA Y11, Y

// LIST_32 halves the lengths' width three times, with saturation. That leaves pairs of rows in
// alternate lanes, so it interleaves those.
#define LIST_4(FOUR, i, Y) FOUR(i, Y); VMOVDQU Y2, (STARTS+8*(i))(DI)(AX*1)
#define LIST_8(FOUR, i, Y) LIST_4(FOUR, i, Y); LIST_4(FOUR, i+4, Y3); VPACKSSDW Y3, Y, Y; VPMINUW Y14, Y, Y
#define LIST_16(FOUR, i, Y) LIST_8(FOUR, i, Y); LIST_8(FOUR, i+8, Y4); VPACKUSWB Y4, Y, Y; VPMINUW Y14, Y, Y
#define LIST_32(FOUR) \
	LEAQ (R10*8), AX; LIST_16(FOUR, 0, Y0); LIST_16(FOUR, 16, Y1); VPACKUSWB Y1, Y0, Y0; \
	VEXTRACTI128 $1, Y0, X2; VPUNPCKHWD X2, X0, X3; VPUNPCKLWD X2, X0, X0; VINSERTI128 $1, X3, Y0, Y0; \
	VMOVDQU Y0, LENGTHS(DI)(R10*1)

// LIST stores each row's start, and its length or 255.
#define LIST(FOUR, ONE, many, one, done) \
many: \
	LEAQ 32(R10), AX; CMPQ AX, BX; JA one; \
	LIST_32(FOUR); ADDQ $32, R10; JMP many; \
one: \
	CMPQ R10, BX; JAE done; \
	ONE; CMPQ CX, DX; CMOVQHI DX, CX; MOVB CX, LENGTHS(DI)(R10*1); MOVQ SI, STARTS(DI)(R10*8); \
	INCQ R10; JMP one

// TAKE_CLASS moves the rows that are no longer than Y2 from BX to class i. Only a signed comparison
// exists, so Y0, Y1 and Y2 are all 128 too low.
#define TAKE_CLASS(i) \
	VPBROADCASTB longest<>+i(SB), Y2; \
	VPCMPGTB Y2, Y0, Y3; VPMOVMSKB Y3, CX; VPCMPGTB Y2, Y1, Y3; VPMOVMSKB Y3, AX; SHLQ $32, AX; ORQ AX, CX; \
	ANDNQ BX, CX, AX; MOVQ AX, (CLASSES+8*i)(DI); ANDQ CX, BX

// 0, 3, 8, 16, 32, 64, 96 and 128
DATA longest<>(SB)/8, $"\x80\x83\x88\x90\xa0\xc0\xe0\x00"
GLOBL longest<>(SB), RODATA|NOPTR, $8

// listRows takes the Rows in R8, and room for the list in DI. It keeps R8, and leaves in R11 the rows
// that it has put in a class. It reads no row past the last that is left, since that may not exist.
TEXT ·listRows(SB), NOSPLIT|NOFRAME, $0-0
	LZCNTQ       Rows_Left(R8), AX
	MOVL         $64, BX
	SUBL         AX, BX
	XORL         R10, R10
	MOVL         $255, DX
	VPXOR        Y12, Y12, Y12
	VPCMPEQB     Y14, Y14, Y14
	VPSRLW       $8, Y14, Y14
	VPBROADCASTQ Rows_Data(R8), Y13
	BY_SHAPE

	VPBROADCASTQ Rows_Width(R8), Y11
	VPSLLQ       $2, Y11, Y10
	VPADDQ       Y11, Y11, Y2
	VPBLENDD     $0xf0, Y2, Y12, Y2
	VPBLENDD     $0xcc, Y11, Y12, Y3
	VPADDQ       Y2, Y13, Y13
	VPADDQ       Y3, Y13, Y13
	LIST(FOUR_FIXED, ONE_FIXED, fixed, oneFixed, classify)
	LIST(FOUR_OFFSETS32, ONE_OFFSET32, offsets32, oneOffset32, classify)
	LIST(FOUR_OFFSETS64, ONE_OFFSET64, offsets64, oneOffset64, classify)
	LIST(FOUR_SPANS, ONE_SPAN, spans, oneSpan, listed)

	// Spans may point anywhere. ONE_LINE and TWO_LINES miss keys that average over 64 bytes apart, or 128
	// if the keys are longer than 64. The cache misses of those all start here, together.
listed:
	MOVQ  (STARTS-8)(DI)(BX*8), AX
	SUBQ  STARTS(DI), AX
	MOVL  $7, CX
	CMPB  LENGTHS(DI), $65
	SBBL  $0, CX
	SHRXQ CX, AX, AX
	CMPQ  AX, BX
	JB    classify

prefetch:
	MOVQ       (STARTS-8)(DI)(BX*8), SI
	MOVBLZX    (LENGTHS-1)(DI)(BX*1), CX
	PREFETCHT0 (SI)
	PREFETCHT0 -1(SI)(CX*1)
	DECL       BX
	JNZ        prefetch

classify:
	VPBROADCASTB longest<>(SB), Y2
	VPXOR        LENGTHS(DI), Y2, Y0
	VPXOR        (LENGTHS+32)(DI), Y2, Y1
	MOVQ         Rows_Left(R8), BX
	TAKE_CLASS(0); TAKE_CLASS(1); TAKE_CLASS(2); TAKE_CLASS(3)
	TAKE_CLASS(4); TAKE_CLASS(5); TAKE_CLASS(6); TAKE_CLASS(7)
	ANDNQ        Rows_Left(R8), BX, R11
	MOVQ         BX, Rows_Left(R8)
	RET

// SUM_LONG_AVX512 is SUM_LONG with a whole stripe in a vector.
#define WHOLE_STRIPE(KEY, at, SECRET) \
	VMOVDQU64 (KEY), Z2; VPXORQ at(SECRET), Z2, Z3; VPSRLQ $32, Z3, Z4; VPMULUDQ Z3, Z4, Z3; \
	VPSHUFD $0x4e, Z2, Z2; VPADDQ Z2, Z3, Z3; VPADDQ Z3, Z0, Z0
#define SCRAMBLE_WHOLE VPSRLQ $47, Z0, Z2; VPTERNLOGQ $0x96, (AX), Z2, Z0; VPMULLQ.BCST PRIME32_1, Z0, Z0
#define SUM_LONG_AVX512 \
	VMOVDQU64 MULTIPLIER(0), Z0; EACH_STRIPE(WHOLE_STRIPE, SCRAMBLE_WHOLE, wholeBlock, wholeStripe, lastWhole); \
	VEXTRACTI64X4 $1, Z0, Y1; MERGE_SUMS

// Long keys take too long for their order to matter. BX is the rows to try, and R14 the current one.
TEXT ·hashLongRows(SB), NOSPLIT, $0-17
	MOVQ rows+0(FP), DI
	MOVQ Rows_Left(DI), BX
	MOVQ Secret_seed(DI), R9

row:
	TZCNTQ BX, R14
	MOVQ   R14, R10
	MOVQ   DI, R8
	BY_SHAPE
	ONE_FIXED
	JMP    found

offsets32:
	ONE_OFFSET32
	JMP found

offsets64:
	ONE_OFFSET64
	JMP found

spans:
	ONE_SPAN
	JZ next // no data

found:
	CMPQ CX, $240
	JA   above240
	SUM_UP_TO_240(AS_IS)
	JMP  summed

above240:
	TESTQ R9, R9
	JNZ   next
	CMPQ  CX, $LONGEST_KEY
	JA    next
	LEAQ ·Unseeded(SB), R8
	CMPB avx512+16(FP), $0
	JEQ  byHalves
	SUM_LONG_AVX512
	JMP  summed

byHalves:
	SUM_LONG

summed:
	AVALANCHE(R11)
	MOVQ hashes+8(FP), AX
	MOVQ R11, (AX)(R14*8)
	BLSIQ BX, AX
	XORQ AX, Rows_Left(DI)

next:
	BLSRQ BX, BX
	JNZ   row
	VZEROUPPER
	RET
