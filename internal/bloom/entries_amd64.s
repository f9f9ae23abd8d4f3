//go:build direct

#include "../hashing/xxh3_amd64.h"
#include "../hashing/entries_amd64.h"
#include "go_asm.h"
#include "single_amd64.h"
#include "textflag.h"

// C calls these with its own convention: see "Entries" in docs/direct-calls.md. The methods of
// single.go define what they do.

// The gate replaces these with its register calls.
GLOBL xtc_gate_xtc_bloom_add(SB), RODATA, $1
GLOBL xtc_gate_xtc_bloom_maybe_contains(SB), RODATA, $1
GLOBL xtc_gate_xtc_bloom_test_and_add(SB), RODATA, $1
GLOBL xtc_gate_xtc_bloom_add_hash(SB), RODATA, $1
GLOBL xtc_gate_xtc_bloom_maybe_contains_hash(SB), RODATA, $1

TEXT xtc_bloom_add(SB), NOSPLIT|NOFRAME, $0
	START_ENTRY(Filter_entriesAdd)
	HASH_KEY(Filter_secretUpTo8)
	ADD_ONE

decline:
	JMP xtc_gate_xtc_bloom_add(SB)
	HASH_OTHER_LENGTHS(Filter_hasher)

TEXT xtc_bloom_maybe_contains(SB), NOSPLIT|NOFRAME, $0
	START_ENTRY(Filter_entriesLookUp)
	HASH_KEY(Filter_secretUpTo8)
	TEST_ONE(GO_ON)

decline:
	JMP xtc_gate_xtc_bloom_maybe_contains(SB)
	HASH_OTHER_LENGTHS(Filter_hasher)

TEXT xtc_bloom_test_and_add(SB), NOSPLIT|NOFRAME, $0
	START_ENTRY(Filter_entriesAdd)
	HASH_KEY(Filter_secretUpTo8)
	TEST_AND_ADD_ONE

decline:
	JMP xtc_gate_xtc_bloom_test_and_add(SB)
	HASH_OTHER_LENGTHS(Filter_hasher)

TEXT xtc_bloom_add_hash(SB), NOSPLIT|NOFRAME, $0
	START_ENTRY(Filter_entriesAdd)
	HASH_ID(Filter_hasher)
	ADD_ONE

decline:
	JMP xtc_gate_xtc_bloom_add_hash(SB)

TEXT xtc_bloom_maybe_contains_hash(SB), NOSPLIT|NOFRAME, $0
	START_ENTRY(Filter_entriesLookUp)
	HASH_ID(Filter_hasher)
	TEST_ONE(GO_ON)

decline:
	JMP xtc_gate_xtc_bloom_maybe_contains_hash(SB)

TEXT ·keepEntries(SB), NOSPLIT, $0-0
	JMP xtc_bloom_add(SB)
	JMP xtc_bloom_maybe_contains(SB)
	JMP xtc_bloom_test_and_add(SB)
	JMP xtc_bloom_add_hash(SB)
	JMP xtc_bloom_maybe_contains_hash(SB)
