// clang-format off
// How the classic layout's kernels probe. Throughout, BX is a hash, DI the table's words, DX its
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
