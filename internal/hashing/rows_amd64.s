#include "../cpu/splat_amd64.h"
#include "rows_amd64.h"
#include "textflag.h"

TEXT ·hashRows(SB), 0, $640-16
	START_ROWS
	VZEROUPPER
	HASH_ROWS(NOTHING, NOTHING)
	RET

// HASH_UP_TO_8 in vectors, for integer keys that lie back to back.

#define START_GROUPS(length) \
	VPBROADCASTQ SECRET_UP_TO_8(R8), Y14; \
	VPBROADCASTQ PRIME_MX2, Y13; \
	VPSHUFD $0xb1, Y13, Y12; \
	SPLAT128(0x0403020100070605, 0x0c0b0a09080f0e0d, X8, Y8); \
	SPLAT64($length, X11, Y11)

// h ^= rotl(h, 49) ^ rotl(h, 24). Y8 turns each word by three bytes.
#define ROTATE(H, A, B) \
	VPSLLQ $49, H, A; VPSRLQ $15, H, B; VPXOR A, B, A; VPSHUFB Y8, H, B; VPXOR B, H, H; VPXOR A, H, H

// h *= Y13, from 32-bit products, since AVX2 has no wider multiply.
#define MULTIPLY(H, A, B) \
	VPSHUFD $0xb1, H, A; VPMULUDQ Y13, A, A; VPMULUDQ Y12, H, B; VPMULUDQ Y13, H, H; \
	VPADDQ A, B, A; VPSLLQ $32, A, A; VPADDQ A, H, H

#define ADD_LENGTH(H, A, B) VPSRLQ $35, H, A; VPADDQ Y11, A, A; VPXOR A, H, H
#define FOLD(H, A, B) VPSRLQ $28, H, A; VPXOR A, H, H
#define BOTH(STAGE) STAGE(Y0, Y1, Y2); STAGE(Y3, Y4, Y5)

// FINISH mixes the eight words in Y0 and Y3, and stores their hashes. It prefetches keys, which
// would otherwise queue behind a filter's cache misses. A prefetch past their end cannot fault.
#define FINISH \
	PREFETCHT0 1024(SI); \
	VPXOR Y14, Y0, Y0; VPXOR Y14, Y3, Y3; \
	BOTH(ROTATE); BOTH(MULTIPLY); BOTH(ADD_LENGTH); BOTH(MULTIPLY); BOTH(FOLD); \
	VMOVDQU Y0, (DI); VMOVDQU Y3, 32(DI); ADDQ $64, DI

TEXT ·hash4(SB), NOSPLIT, $0-32
	MOVQ secret+0(FP), R8
	MOVQ hashes+8(FP), DI
	MOVQ groups+16(FP), CX
	MOVQ data+24(FP), SI
	START_GROUPS(4)

loop:
	VPMOVZXDQ (SI), Y0
	VPMOVZXDQ 16(SI), Y3
	VPSHUFD   $0xa0, Y0, Y0
	VPSHUFD   $0xa0, Y3, Y3
	FINISH
	ADDQ      $32, SI
	DECQ      CX
	JNZ       loop
	VZEROUPPER
	RET

TEXT ·hash8(SB), NOSPLIT, $0-32
	MOVQ secret+0(FP), R8
	MOVQ hashes+8(FP), DI
	MOVQ groups+16(FP), CX
	MOVQ data+24(FP), SI
	START_GROUPS(8)

loop:
	VPSHUFD $0xb1, (SI), Y0
	VPSHUFD $0xb1, 32(SI), Y3
	FINISH
	ADDQ    $64, SI
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET

// LOAD_SPANS puts the keys of four spans in Y, with their halves swapped.
#define LOAD_SPANS(at, X, Y) \
	PREFETCHT0 (at+2048)(R9); \
	MOVQ (at)(R9), SI; ONE_LINE; VMOVQ (SI), X; \
	MOVQ (at+16)(R9), SI; VPBROADCASTQ (SI), Y1; VPBLENDD $0x0c, Y1, Y, Y; \
	MOVQ (at+32)(R9), SI; ONE_LINE; VPBROADCASTQ (SI), Y1; VPBLENDD $0x30, Y1, Y, Y; \
	MOVQ (at+48)(R9), SI; VPBROADCASTQ (SI), Y1; VPBLENDD $0xc0, Y1, Y, Y; \
	VPSHUFD $0xb1, Y, Y

// CHECK_SPANS sets bits of Y if either of two spans has a null pointer or another length.
#define CHECK_SPANS(at, Y) VPCMPEQQ (at)(R9), Y10, Y; VPXOR Y9, Y, Y

TEXT ·hashSpansOf8(SB), NOSPLIT, $0-33
	MOVQ     secret+0(FP), R8
	MOVQ     hashes+8(FP), DI
	MOVQ     groups+16(FP), CX
	MOVQ     data+24(FP), R9
	START_GROUPS(8)
	VPSLLDQ  $8, Y11, Y10          // no pointer, and a length of 8
	VPCMPEQQ Y11, Y10, Y9

loop:
	CHECK_SPANS(0, Y0); CHECK_SPANS(32, Y1); CHECK_SPANS(64, Y2); CHECK_SPANS(96, Y3)
	VPOR   Y0, Y1, Y0
	VPOR   Y2, Y3, Y2
	VPOR   Y0, Y2, Y0
	VPTEST Y0, Y0
	JNZ    stop
	LOAD_SPANS(0, X0, Y0)
	LOAD_SPANS(64, X3, Y3)
	FINISH
	ADDQ   $128, R9
	DECQ   CX
	JNZ    loop

stop:
	SETEQ done+32(FP)
	VZEROUPPER
	RET
