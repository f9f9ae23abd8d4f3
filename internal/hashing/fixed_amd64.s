#include "../cpu/splat_amd64.h"
#include "textflag.h"
#include "xxh3_amd64.h"

// HASH_UP_TO_8 in vectors, for integer keys that lie back to back.

#define START(length) \
	MOVQ secret+0(FP), R8; \
	MOVQ hashes+8(FP), DI; \
	MOVQ groups+16(FP), CX; \
	MOVQ data+24(FP), SI; \
	VPBROADCASTQ SECRET_UP_TO_8(R8), Y14; \
	VPBROADCASTQ PRIME_MX2(R8), Y13; \
	VPSHUFD $0xb1, Y13, Y12; \
	SPLAT64($length, X11, Y11)

// h ^= rotl(h, 49) ^ rotl(h, 24)
#define ROTATE(H, A, B) \
	VPSLLQ $25, H, A; VPXOR H, A, A; VPSLLQ $24, A, A; \
	VPSRLQ $25, H, B; VPXOR H, B, B; VPSRLQ $15, B, B; \
	VPXOR A, H, H; VPXOR B, H, H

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
	START(4)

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
	START(8)

loop:
	VPSHUFD $0xb1, (SI), Y0
	VPSHUFD $0xb1, 32(SI), Y3
	FINISH
	ADDQ    $64, SI
	DECQ    CX
	JNZ     loop
	VZEROUPPER
	RET
