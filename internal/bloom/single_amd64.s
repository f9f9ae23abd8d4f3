#include "../hashing/xxh3_amd64.h"
#include "go_asm.h"
#include "kernels_amd64.h"
#include "textflag.h"

// One key, in either layout. A lone call is as slow as its longest chain of dependent instructions,
// so here no probe waits for the remix of the one before: LEAP makes i remixes at once.

#define LEAP(i, H) MOVQ (16*i-16)(R10), H; IMULQ BX, H; ADDQ (16*i-8)(R10), H
#define SET_AT(H) PLACE(H); SET_PLACE
#define TEST_AT(H) PLACE(H); TEST_PLACE

// EACH_PROBE makes as many as CX says, which is at least one.
#define EACH_PROBE(AT, AFTER_FOUR) \
	CMPL CX, $4; JB rest; \
four: \
	AT(BX); LEAP(1, AX); AT(AX); LEAP(2, AX); AT(AX); LEAP(3, AX); AT(AX); AFTER_FOUR; \
	SUBL $4, CX; JZ done; \
	LEAP(4, AX); MOVQ AX, BX; CMPL CX, $4; JAE four; \
rest: \
	AT(BX); DECL CX; JZ done; \
	LEAP(1, AX); AT(AX); DECL CX; JZ done; \
	LEAP(2, AX); AT(AX); \
done:

#define START_ONE \
	START_TABLE; \
	CMPB table_blocked(R8), $0; JNE blocked; \
	MOVL PROBES, CX; MOVL $6, R9; MOVL $1, R12; LEAQ ·leaps(SB), R10

#define GO_ON
#define ADD_ONE \
	START_ONE; EACH_PROBE(SET_AT, GO_ON); RET; \
blocked: \
	START_REMIX; START_BLOCKS; LOCATE; SET_BLOCK; VZEROUPPER; RET

// A lookup branches after four probes, for the reason that hasClassic gives.
#define STOP_ON_MISS JZ done
#define TEST_ONE(result) \
	START_ONE; EACH_PROBE(TEST_AT, STOP_ON_MISS); MOVB R12, result; RET; \
blocked: \
	START_REMIX; START_BLOCKS; LOCATE; TEST_BLOCK; SETEQ result; VZEROUPPER; RET

#define HASH_KEY MOVQ key_base+8(FP), SI; MOVQ key_len+16(FP), CX; HASH_UNSEEDED

TEXT ·addHash(SB), NOSPLIT, $0-16
	MOVQ hash+8(FP), BX
	ADD_ONE

TEXT ·hasHash(SB), NOSPLIT, $0-17
	MOVQ hash+8(FP), BX
	TEST_ONE(ret+16(FP))

TEXT ·addKey(SB), NOSPLIT, $0-24
	HASH_KEY
	ADD_ONE
	HASH_OTHER_LENGTHS

TEXT ·hasKey(SB), NOSPLIT, $0-25
	HASH_KEY
	TEST_ONE(ret+24(FP))
	HASH_OTHER_LENGTHS
