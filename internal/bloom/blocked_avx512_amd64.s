#include "go_asm.h"
#include "textflag.h"

// With AVX-512, a block is one vector. A first loop does `locate` for eight hashes at a time, and leaves
// the results in the frame. Its multiply takes 32 bits of blocks, which is enough for a cached table.
#define CHOICES 0
#define OFFSETS 512

// laneShifts are those of laneBit. A rotation reads six bits of its count, so they need no mask.
DATA laneShifts<>(SB)/8, $"\x3a\x34\x2e\x28\x22\x1c\x16\x10"
GLOBL laneShifts<>(SB), RODATA|NOPTR, $8

#define SET VPORQ (DI)(DX*1), Z0, Z0; VMOVDQU64 Z0, (DI)(DX*1)
#define TEST VPTESTNMQ (DI)(DX*1), Z0, K1; KORTESTB K1, K1; SETEQ (SI)(BX*1)

#define EACH_KEY(PROBE, loop) \
	PCALIGN $32; \
loop: \
	MOVL OFFSETS(SP)(BX*4), DX; VPMULTISHIFTQB.BCST CHOICES(SP)(BX*8), Z3, Z0; VPROLVQ Z0, Z4, Z0; \
	PROBE; INCL BX; CMPQ BX, CX; JB loop; \
	VZEROUPPER; RET

TEXT ·probeBlocksAVX512(SB), 0, $768-33
	MOVQ         t+0(FP), AX
	MOVQ         table_words(AX), DI
	VPBROADCASTQ (table_geometry+geometry_bits)(AX), Z3
	VPSRLQ       $9, Z3, Z3
	MOVQ         hashes+8(FP), SI
	MOVQ         n+16(FP), CX
	XORL         BX, BX

locate:
	VMOVDQU64    (SI)(BX*8), Z0
	VPSRLQ       $32, Z0, Z1
	VPMULUDQ     Z3, Z0, Z2
	VPMULUDQ     Z3, Z1, Z1
	VPSRLQ       $32, Z2, Z2
	VPADDQ       Z2, Z1, Z1
	VPSRLQ       $32, Z1, Z1
	VPSLLQ       $6, Z1, Z1
	VPMOVQD      Z1, OFFSETS(SP)(BX*4)
	VPMULLQ.BCST ·remixConstants+0(SB), Z0, Z0
	VPADDQ.BCST  ·remixConstants+8(SB), Z0, Z0
	VMOVDQU64    Z0, CHOICES(SP)(BX*8)
	ADDL         $8, BX
	CMPQ         BX, CX
	JB           locate

	VPMOVZXBQ    laneShifts<>(SB), Z3
	MOVL         $1, AX
	VPBROADCASTQ AX, Z4
	MOVQ         found+24(FP), SI
	XORL         BX, BX
	CMPB         action+32(FP), $const_Test
	JEQ          test
	JHI          testAndAdd
	EACH_KEY(SET, add)
	EACH_KEY(TEST, test)
	EACH_KEY(TEST; SET, testAndAdd)
