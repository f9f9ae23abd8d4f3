//go:build direct

#include "../hashing/xxh3_amd64.h"
#include "../hashing/entries_amd64.h"
#include "go_asm.h"
#include "textflag.h"

// C calls these with its own convention: see "Entries" in docs/direct-calls.md. Sketch.Add and
// Sketch.AddInteger define what they do.

// Byte 256+d is by how much register.Raise raises a register that is d below the one that the hash
// alone makes. From d = 9 on, that is d.
#define RAMP_8(d) DATA rises<>+(256+d)(SB)/8, $(0x0706050403020100+(d)*0x0101010101010101)
#define RAMP_40(d) RAMP_8(d); RAMP_8(d+8); RAMP_8(d+16); RAMP_8(d+24); RAMP_8(d+32)
DATA rises<>+(256-10)(SB)/8, $"\x01\x00\x01\x00\x00\x02\x02\x00"
DATA rises<>+256(SB)/16, $"\x00\x04\x05\x05\x06\x06\x07\x08\x09\x09\x0a\x0b\x0c\x0d\x0e\x0f"
RAMP_40(16); RAMP_40(56); RAMP_40(96); RAMP_40(136); RAMP_40(176); RAMP_40(216)
GLOBL rises<>(SB), RODATA|NOPTR, $512

#define START PCALIGN $64; TESTQ DI, DI; JZ decline; TESTB $const_servedByEntry, Sketch_marks(DI); JZ decline

// The macros that hash read only the seed of a Hasher.
#define HASHER (Sketch_seed-HASHER_SEED)

// The hash alone makes a register of 12, plus 4 for each leading zero after the index.
#define RECORD \
	MOVL Sketch_size(DI), DX; MULXQ R11, AX, SI; SHRL $1, DX; ORQ DX, AX; LZCNTQ AX, AX; \
	ADDQ Sketch_contents(DI), SI; MOVBLZX (SI), DX; \
	LEAQ rises<>+(256+12)(SB), CX; SUBQ DX, CX; MOVBLZX (CX)(AX*4), AX; \
	ADDL AX, DX; MOVB DX, (SI); ORQ AX, Sketch_cachedCount(DI); ADDQ $1, Sketch_additions(DI)

// The gate replaces these with its register calls.
GLOBL xtc_gate_xtc_hll_add(SB), RODATA, $1
GLOBL xtc_gate_xtc_hll_add_hash(SB), RODATA, $1

TEXT xtc_hll_add(SB), NOSPLIT|NOFRAME, $0
	START
	HASH_KEY(Sketch_secret)
	RECORD
	RET

decline:
	JMP xtc_gate_xtc_hll_add(SB)
	HASH_OTHER_LENGTHS(HASHER)

TEXT xtc_hll_add_hash(SB), NOSPLIT|NOFRAME, $0
	START
	HASH_ID(HASHER)
	RECORD
	RET

decline:
	JMP xtc_gate_xtc_hll_add_hash(SB)

TEXT ·keepEntries(SB), NOSPLIT, $0-0
	JMP xtc_hll_add(SB)
	JMP xtc_hll_add_hash(SB)
