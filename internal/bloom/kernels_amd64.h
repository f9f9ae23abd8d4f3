// clang-format off
// How each layout probes, for the kernels. Throughout, BX is a hash, DI the table's words, DX its
// size, and R10 and R11 are the multiplier and the increment of the remix.
// MULX never gets a memory operand: that made it four times slower on Zen 4.

#define START_TABLE \
	MOVQ t+0(FP), R8; MOVQ table_words(R8), DI; MOVQ (table_geometry+geometry_bits)(R8), DX
#define START_REMIX MOVQ $const_remixMultiplier, R10; MOVQ $const_golden, R11
#define START START_TABLE; START_REMIX

#define PROBES (table_geometry+geometry_probes)(R8)
#define REMIX(H) IMULQ R10, H; ADDQ R11, H

// The classic layout is scalar, but BMI2's multiply and shifts, which Go may not assume, halve the
// work. R9 is 6. R12 starts as 1, and stays so until a probe misses.

#define PLACE(H) MULXQ H, AX, AX; SHRXQ R9, AX, SI
#define SET_PLACE SHLXQ AX, R12, AX; ORQ AX, (DI)(SI*8)
#define TEST_PLACE SHRXQ AX, (DI)(SI*8), AX; ANDL AX, R12

// The blocked layout. START_BLOCKS turns DX into the size in words.
#define START_BLOCKS \
	SHRQ $6, DX; LEAQ ·laneConstants(SB), AX; \
	VMOVDQU (AX), Y14; VMOVDQU 32(AX), Y13; VPBROADCASTQ 64(AX), Y12; VPBROADCASTQ 72(AX), Y11

// LOCATE leaves the index of the block's first word in SI, and the key's eight bits in Y0 and Y1.
#define LOCATE \
	MULXQ BX, SI, SI; ANDQ $-8, SI; \
	REMIX(BX); VMOVQ BX, X0; VPBROADCASTQ X0, Y1; \
	VPSRLVQ Y14, Y1, Y0; VPSRLVQ Y13, Y1, Y1; \
	VPAND Y12, Y0, Y0; VPAND Y12, Y1, Y1; \
	VPSLLVQ Y0, Y11, Y0; VPSLLVQ Y1, Y11, Y1

#define SET_BLOCK \
	VPOR (DI)(SI*8), Y0, Y2; VPOR 32(DI)(SI*8), Y1, Y3; \
	VMOVDQU Y2, (DI)(SI*8); VMOVDQU Y3, 32(DI)(SI*8)

// TEST_BLOCK sets the zero flag on a hit. It leaves the block in Y2 and Y3.
#define TEST_BLOCK \
	VMOVDQU (DI)(SI*8), Y2; VMOVDQU 32(DI)(SI*8), Y3; \
	VPANDN Y0, Y2, Y4; VPANDN Y1, Y3, Y5; VPOR Y4, Y5, Y4; VPTEST Y4, Y4
