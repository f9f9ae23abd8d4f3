//go:build direct

#define AFTER_HASH CHECK

#include "../hashing/xxh3_amd64.h"
#include "../hashing/entries_amd64.h"
#include "go_asm.h"
#include "textflag.h"

// C calls these with its own convention: see "Entries" in docs/direct-calls.md. Sketch.Add and
// Sketch.AddInteger define what they do.

#define START PCALIGN $64; TESTQ DI, DI; JZ decline; TESTB $const_servedByEntry, Sketch_marks(DI); JZ decline

// The macros that hash read only the seed of a Hasher.
#define HASHER (Sketch_seed-HASHER_SEED)

// CHECK and RAISE are register.RaiseOne. The hash alone makes a register of 12, plus 4 for each
// leading zero after the index. If all are zeros, CHECK counts too many, and so goes on to RAISE.
#define CHECK \
	MOVL Sketch_size(DI), DX; MULXQ R11, R11, SI; ADDQ Sketch_contents(DI), SI; MOVBLZX (SI), R8; \
	LEAQ xtcprob∕internal∕hll∕register·rises+(256+12)(SB), CX; SUBQ R8, CX; \
	MOVQ Sketch_additions(DI), AX; ADDQ $1, AX; MOVQ AX, Sketch_additions(DI); \
	SHRQ $const_settlingBits, AX; CMPQ AX, DX; JB raise; \
	LZCNTQ R11, AX; CMPB (CX)(AX*4), $0; JNE raise; RET

#define RAISE \
	PCALIGN $32; \
raise: \
	SHRL $1, DX; ORQ DX, R11; LZCNTQ R11, AX; MOVBLZX (CX)(AX*4), AX; \
	ADDL AX, R8; MOVB R8, (SI); ORQ AX, Sketch_cachedCount(DI); RET

// The gate replaces these with its register calls.
GLOBL xtc_gate_xtc_hll_add(SB), RODATA, $1
GLOBL xtc_gate_xtc_hll_add_hash(SB), RODATA, $1

TEXT xtc_hll_add(SB), NOSPLIT|NOFRAME, $0
	START
	HASH_KEY(Sketch_layout)
	CHECK
	RAISE

decline:
	JMP xtc_gate_xtc_hll_add(SB)
	HASH_OTHER_LENGTHS(HASHER)

TEXT xtc_hll_add_hash(SB), NOSPLIT|NOFRAME, $0
	START
	HASH_ID(HASHER)
	CHECK
	RAISE

decline:
	JMP xtc_gate_xtc_hll_add_hash(SB)

TEXT ·keepEntries(SB), NOSPLIT, $0-0
	JMP xtc_hll_add(SB)
	JMP xtc_hll_add_hash(SB)
