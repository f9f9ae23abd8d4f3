#include "go_asm.h"
#include "../cpu/splat_amd64.h"
#include "textflag.h"

// PROBE leaves each hash's bit number in the high half of its lane of BIT, and remixes the hash.
// Both are built from 32-bit products, since AVX2 has no wider multiply.
#define PROBE(H, BIT) \
	VPSRLQ $32, H, Y4; \
	VPMULUDQ Y14, H, BIT; VPSRLQ $32, BIT, BIT; VPMULUDQ Y14, Y4, Y5; VPADDQ Y5, BIT, BIT; \
	VPMULUDQ Y13, Y4, Y4; VPMULUDQ Y12, H, Y5; VPADDQ Y4, Y5, Y4; VPSLLQ $32, Y4, Y4; \
	VPMULUDQ Y13, H, H; VPADDQ Y11, H, H; VPADDQ Y4, H, H

TEXT ·gatherProbes(SB), NOSPLIT, $0-48
	MOVQ   t+0(FP), R8
	MOVQ   table_words(R8), DI
	MOVQ   hashes_base+8(FP), SI
	MOVQ   hashes_len+16(FP), R9
	MOVQ   found+32(FP), R10
	MOVQ   $0x0101010101010101, R11
	SPLAT64((table_geometry+geometry_bits)(R8), X14, Y14)
	SPLAT64($const_remixMultiplier, X13, Y13)
	VPSRLQ $32, Y13, Y12
	SPLAT64($const_golden, X11, Y11)
	SPLAT64($0x0000001f0000001f, X10, Y10)
	XORL   BX, BX                         // keys seen
	XORL   DX, DX                         // hits

eight:
	VMOVDQU  (SI)(BX*8), Y0
	VMOVDQU  32(SI)(BX*8), Y1
	VPCMPEQD Y9, Y9, Y9            // a lane's top bit stays set until its key misses
	MOVL     (table_geometry+geometry_probes)(R8), CX
	PCALIGN  $32

	// No early exit: mispredicting it costs more than the probes that it saves.
probe:
	PROBE(Y0, Y2)
	PROBE(Y1, Y3)
	VSHUFPS    $0xdd, Y3, Y2, Y2  // in the order 0 1 4 5 2 3 6 7
	VPSRLD     $5, Y2, Y3
	VPANDN     Y10, Y2, Y2
	VPCMPEQD   Y4, Y4, Y4
	VPXOR      Y5, Y5, Y5         // or the gather would wait for its old value
	VPGATHERDD Y4, (DI)(Y3*4), Y5
	VPSLLVD    Y2, Y5, Y5
	VPAND      Y5, Y9, Y9
	DECL       CX
	JNZ        probe

	VPERMQ    $0xd8, Y9, Y9
	VMOVMSKPS Y9, AX
	PDEPQ     R11, AX, CX
	MOVQ      CX, (R10)(BX*1)
	POPCNTL   AX, AX
	ADDQ      AX, DX
	ADDQ      $8, BX
	CMPQ      BX, R9
	JB        eight
	MOVQ      DX, hits+40(FP)
	VZEROUPPER
	RET
