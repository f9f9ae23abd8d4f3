#include "go_asm.h"
#include "rows_amd64.h"
#include "textflag.h"

// With AVX-512, rows of different lengths are hashed in their order, eight at a time and with no branch.
// Masks keep the loads inside each key: a load touches nothing that its mask leaves out.
//
// Throughout, R9 is the first of the eight rows, and BX has a bit for each row that is taken from there on.

// FEWEST_ROWS is about how many rows the scalar code hashes in the time of one pass over a chunk.
#define FEWEST_ROWS 20

// The masks follow the list in the frame.
#define FRONTS 640
#define BACKS (640+64)

#define SPLAT(value, Z) MOVQ value, AX; VPBROADCASTQ AX, Z
#define XOR_SHIFT_8(n, H) VPSRLQ $n, H, Z16; VPXORQ Z16, H, H
#define AVALANCHE_8(H) XOR_SHIFT_8(37, H); VPMULLQ Z30, H, H; XOR_SHIFT_8(32, H)

// MULTIPLY_WIDE leaves the low half of each product in A, and the high half in B. No instruction gives
// that, so it is built from 32-bit products.
#define START_MULTIPLY MOVL $0xaaaa, AX; KMOVW AX, K7; SPLAT($(1<<32), Z31); VPBROADCASTQ PRIME_MX1, Z30
#define MULTIPLY_WIDE(A, B) \
	VPSRLQ $32, A, Z16; VPSRLQ $32, B, Z17; \
	VPMULUDQ A, Z17, Z18; VPMULUDQ Z16, Z17, Z17; VPMULUDQ B, A, A; VPMULUDQ B, Z16, B; \
	VPSRLQ $32, A, Z16; VPADDQ Z16, B, B; VPADDQ Z18, B, B; VPCMPUQ $1, Z18, B, K3; \
	VPSHUFD $0xa0, B, K7, A; VPSRLQ $32, B, B; VPADDQ Z31, Z17, K3, Z17; VPADDQ Z17, B, B
#define FOLD(A, B) MULTIPLY_WIDE(A, B); VPXORQ B, A, A

#define START_PASS(tooFew) \
	POPCNTQ BX, AX; CMPL AX, $FEWEST_ROWS; JB tooFew; KMOVQ BX, K1; XORL R9, R9; \
	START_MULTIPLY; VPTERNLOGD $0xff, Z6, Z6, Z6
#define DROP_CLASS(i) MOVQ R9, (CLASSES+8*i)(SP)
#define LOAD_LENGTHS VPMOVZXBQ LENGTHS(SP)(R9*1), Z7
#define STORE_AND_LOOP(H, loop) KMOVB BX, K1; VMOVDQU64 H, K1, (DI)(R9*8); ADDL $8, R9; SHRQ $8, BX; JNZ loop

// From 17 bytes on, one load has the front of a key for all its rounds, and another its back.

// ROUND_MASKS gives each row the byte of `masks` for its last round. Z0 has those, counted from 0.
#define ROUND_MASKS(masks, to) MOVL $masks, AX; VPBROADCASTD AX, Z1; VPERMB.Z Z1, Z0, K1, Z1; VMOVDQU64 Z1, to(SP)

// LOAD_ROUNDS leaves zeros for the rounds that a key lacks, and those fold to zero.
#define LOAD_ROUNDS(i, width, FRONT_SECRET, BACK_SECRET, FRONT, BACK) \
	MOVQ (STARTS+8*(i))(SP)(R9*8), SI; MOVBLZX (LENGTHS+i)(SP)(R9*1), CX; \
	KMOVB (FRONTS+i)(SP)(R9*1), K1; VPXORQ.Z (SI), FRONT_SECRET, K1, FRONT; \
	KMOVB (BACKS+i)(SP)(R9*1), K2; VPXORQ.Z -width(SI)(CX*1), BACK_SECRET, K2, BACK
#define FOLD_ROUNDS(SUMS) VPUNPCKLQDQ Z5, Z4, SUMS; VPUNPCKHQDQ Z5, Z4, Z5; FOLD(SUMS, Z5)

// A vector has room for the rounds of one key, or for those of two keys of up to 64 bytes.
#define ONE_KEY(i, SUMS) LOAD_ROUNDS(i, 64, Z29, Z28, Z4, Z5); TWO_LINES; FOLD_ROUNDS(SUMS)
#define TWO_KEYS(i, SUMS) \
	LOAD_ROUNDS(i, 32, Y29, Y28, Y4, Y5); ONE_LINE; LOAD_ROUNDS(i+2, 32, Y29, Y28, Y16, Y17); ONE_LINE; \
	VINSERTI64X4 $1, Y16, Z4, Z4; VINSERTI64X4 $1, Y17, Z5, Z5; FOLD_ROUNDS(SUMS)

// These add up neighbours in A and in B, and leave both's sums in A.
#define ADD_WORDS(A, B) VPUNPCKHQDQ B, A, Z16; VPUNPCKLQDQ B, A, A; VPADDQ Z16, A, A
#define ADD_LANES(A, B) VSHUFI64X2 $0xdd, B, A, Z16; VSHUFI64X2 $0x88, B, A, A; VPADDQ Z16, A, A
#define PAIR(KEYS, i, A, B) KEYS(i, A); KEYS(i+1, B); ADD_WORDS(A, B)

#define FINISH_ROUNDS(loop) \
	LOAD_LENGTHS; VPMULLQ Z27, Z7, Z7; VPADDQ Z7, Z0, Z0; AVALANCHE_8(Z0); STORE_AND_LOOP(Z0, loop)

// Up to 16 bytes, a key takes a quarter of a vector, and zeros follow it.

#define BYTE_MASKS(first, K) \
	VPMOVZXBW (LENGTHS+first)(SP), Z0; VPSLLVW Z0, Z6, Z0; VPSUBW.Z Z0, Z6, K, Z0; VMOVDQU64 Z0, (FRONTS+2*first)(SP)
#define SHORT_KEY(i, X) MOVQ (STARTS+8*(i))(SP)(R9*8), SI; ONE_LINE; KMOVW (FRONTS+2*(i))(SP)(R9*2), K1; VMOVDQU8.Z (SI), K1, X
#define ALSO_SHORT_KEY(i, quarter, Z) SHORT_KEY(i+2*quarter, X2); VINSERTI32X4 $quarter, X2, Z, Z
#define SHORT_KEYS(i, X, Z) SHORT_KEY(i, X); ALSO_SHORT_KEY(i, 1, Z); ALSO_SHORT_KEY(i, 2, Z); ALSO_SHORT_KEY(i, 3, Z)

// These two are SUM_UP_TO_16 and HASH_UP_TO_8. They take each key's words in Z0 and Z2, and its length in
// Z7, and in Z6 as bits. The first leaves its hashes in Z1, and the second in Z0.
#define HASH_EACH_UP_TO_16 \
	VPSUBQ Z6, Z27, Z3; VPSHLDVQ Z3, Z0, Z2; \
	VPXORQ.BCST SECRET_UP_TO_16(R8), Z0, Z1; VPXORQ.BCST (SECRET_UP_TO_16+8)(R8), Z2, Z2; \
	VPSHUFB Z28, Z1, Z3; VPADDQ Z7, Z3, Z3; VPADDQ Z2, Z3, Z3; FOLD(Z1, Z2); VPADDQ Z3, Z1, Z1; AVALANCHE_8(Z1)
#define HASH_EACH_UP_TO_8 \
	VPSUBQ Z26, Z6, Z3; VPSRLVQ Z3, Z0, Z3; VPSLLQ $32, Z0, Z0; VPTERNLOGQ.BCST $0x96, SECRET_UP_TO_8(R8), Z3, Z0; \
	VPROLQ $49, Z0, Z2; VPROLQ $24, Z0, Z3; VPTERNLOGQ $0x96, Z2, Z3, Z0; VPMULLQ Z29, Z0, Z0; \
	VPSRLQ $35, Z0, Z2; VPADDQ Z7, Z2, Z2; VPXORQ Z2, Z0, Z0; VPMULLQ Z29, Z0, Z0; XOR_SHIFT_8(28, Z0)

DATA swapBytes<>(SB)/16, $"\x07\x06\x05\x04\x03\x02\x01\x00\x0f\x0e\x0d\x0c\x0b\x0a\x09\x08"
GLOBL swapBytes<>(SB), RODATA|NOPTR, $16

TEXT ·hashRowsAVX512(SB), 0, $768-16
	START_ROWS

	// A load takes a hundred times as long from an unmapped address, even with an empty mask. So the rows
	// that may have no address get that of the frame.
	MOVQ         R11, BX
	NOTQ         BX
	ORQ          (CLASSES+8*0)(SP), BX
	JZ           rounds
	LEAQ         STARTS(SP), AX
	VPBROADCASTQ AX, Z0

unused:
	KMOVB     BX, K1
	VMOVDQU64 Z0, K1, (AX)
	ADDQ      $64, AX
	SHRQ      $8, BX
	JNZ       unused

rounds:
	MOVQ (CLASSES+8*6)(SP), R10
	ORQ  (CLASSES+8*7)(SP), R10
	MOVQ (CLASSES+8*4)(SP), BX
	ORQ  (CLASSES+8*5)(SP), BX
	ORQ  R10, BX
	START_PASS(short)
	DROP_CLASS(4); DROP_CLASS(5); DROP_CLASS(6); DROP_CLASS(7)
	VPBROADCASTQ PRIME_1, Z27
	VMOVDQU      LENGTHS(SP), Y0
	VINSERTI64X4 $1, (LENGTHS+32)(SP), Z0, Z0
	VPADDB       Z6, Z0, Z0
	VPSRLW       $5, Z0, Z0
	ROUND_MASKS(0xff3f0f03, FRONTS)
	VMOVDQU64    (R8), Z2
	VMOVDQU64    64(R8), Z3
	VSHUFI64X2   $0x88, Z3, Z2, Z29
	TESTQ        R10, R10
	JZ           upTo64
	VSHUFI64X2   $0x77, Z2, Z3, Z28
	ROUND_MASKS(0xfffcf0c0, BACKS)
	PCALIGN      $32

byOnes:
	PAIR(ONE_KEY, 0, Z0, Z1); PAIR(ONE_KEY, 2, Z1, Z2); ADD_LANES(Z0, Z1)
	PAIR(ONE_KEY, 4, Z1, Z2); PAIR(ONE_KEY, 6, Z2, Z3); ADD_LANES(Z1, Z2)
	ADD_LANES(Z0, Z1)
	FINISH_ROUNDS(byOnes)
	JMP short

upTo64:
	VSHUFI64X2 $0x77, Z2, Z2, Z28
	ROUND_MASKS(0x0f0c, BACKS)
	PCALIGN    $32

byTwos:
	PAIR(TWO_KEYS, 0, Z0, Z1); PAIR(TWO_KEYS, 4, Z1, Z2); ADD_LANES(Z0, Z1)
	FINISH_ROUNDS(byTwos)

short:
	MOVQ            (CLASSES+8*2)(SP), BX
	ORQ             (CLASSES+8*3)(SP), BX
	START_PASS(rest)
	DROP_CLASS(2); DROP_CLASS(3)
	KSHIFTRQ        $32, K1, K2
	BYTE_MASKS(0, K1); BYTE_MASKS(32, K2)
	VPBROADCASTQ    PRIME_MX2, Z29
	VBROADCASTI32X4 swapBytes<>(SB), Z28
	SPLAT($128, Z27); SPLAT($32, Z26); SPLAT($8, Z25)
	PCALIGN         $32

upTo16:
	SHORT_KEYS(0, X0, Z0); SHORT_KEYS(1, X1, Z1)
	VPUNPCKHQDQ Z1, Z0, Z2
	VPUNPCKLQDQ Z1, Z0, Z0
	LOAD_LENGTHS
	VPSLLQ      $3, Z7, Z6
	HASH_EACH_UP_TO_16
	HASH_EACH_UP_TO_8
	VPCMPUQ     $2, Z25, Z7, K1
	VMOVDQA64   Z0, K1, Z1
	STORE_AND_LOOP(Z1, upTo16)

rest:
	VZEROUPPER
	HASH_ROWS(NOTHING, NOTHING)
	RET

// Integers lie back to back from SI on. Without the prefetch, they would queue behind a filter's cache misses.
#define LOAD_INTEGERS(LOAD, width) KMOVB BX, K1; LOAD (SI)(R9*width), K1, Z0; PREFETCHT0 2048(SI)(R9*width)
#define EACH_INTEGER(LOAD, width, loop) \
loop: \
	LOAD_INTEGERS(LOAD, width); HASH_EACH_UP_TO_8; STORE_AND_LOOP(Z0, loop); VZEROUPPER; RET

TEXT ·hashIntegersAVX512(SB), NOSPLIT, $0-16
	MOVQ         rows+0(FP), R8
	MOVQ         hashes+8(FP), DI
	MOVQ         Rows_Data(R8), SI
	MOVQ         Rows_Left(R8), BX
	XORL         R9, R9
	VPBROADCASTQ PRIME_MX2, Z29
	CMPB         Secret_isWide(R8), $0
	JNE          wide
	VPBROADCASTQ Rows_Width(R8), Z7
	VPSLLQ       $3, Z7, Z6
	SPLAT($32, Z26)
	CMPQ         Rows_Width(R8), $4
	JEQ          four
	EACH_INTEGER(VMOVDQU64.Z, 8, eight)
	EACH_INTEGER(VPMOVZXDQ.Z, 4, four)

	// This is WIDE_WORD, for a width of 8.
wide:
	START_MULTIPLY
	MOVQ         PRIME_1, AX
	ADDQ         $(8*4), AX
	VPBROADCASTQ AX, Z27

wideEight:
	LOAD_INTEGERS(VMOVDQU64.Z, 8)
	VPXORQ.BCST (Secret_wide+wideSecret_upTo8)(R8), Z0, Z0
	VMOVDQA64   Z27, Z1
	MULTIPLY_WIDE(Z0, Z1)
	VPADDQ      Z0, Z0, Z2
	VPADDQ      Z2, Z1, Z1
	VPSRLQ      $3, Z1, Z2
	VPXORQ      Z2, Z0, Z0
	XOR_SHIFT_8(35, Z0); VPMULLQ Z29, Z0, Z0; XOR_SHIFT_8(28, Z0)
	AVALANCHE_8(Z1)
	VMOVDQU64   Z1, K1, (const_ChunkSize/2*8)(DI)(R9*8)
	STORE_AND_LOOP(Z0, wideEight)
	VZEROUPPER
	RET

TEXT ·hashIDsAVX512(SB), NOSPLIT, $0-32
	MOVQ         hashes+0(FP), DI
	MOVQ         ids+8(FP), SI
	MOVQ         rows+16(FP), BX
	VPBROADCASTQ salt+24(FP), Z1
	XORL         R9, R9

eight:
	LOAD_INTEGERS(VMOVDQU64.Z, 8)
	VPMULLQ.BCST GOLDEN, Z0, Z0
	VPADDQ       Z1, Z0, Z0
	XOR_SHIFT_8(30, Z0)
	VPMULLQ.BCST SPLITMIX_1, Z0, Z0
	XOR_SHIFT_8(27, Z0)
	VPMULLQ.BCST SPLITMIX_2, Z0, Z0
	XOR_SHIFT_8(31, Z0)
	STORE_AND_LOOP(Z0, eight)
	VZEROUPPER
	RET
