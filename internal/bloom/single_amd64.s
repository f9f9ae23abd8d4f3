#include "../hashing/xxh3_amd64.h"
#include "go_asm.h"
#include "kernels_amd64.h"
#include "textflag.h"

// One key, in either layout.

#define START_CLASSIC \
	CMPB table_blocked(R8), $0; JNE blocked; \
	MOVL PROBES, CX; MOVL $6, R9; MOVL $1, R12

#define ADD_ONE \
	START_CLASSIC; REPEAT(SET); RET; \
blocked: \
	START_BLOCKS; LOCATE; SET_BLOCK; VZEROUPPER; RET

// TEST_ONE branches after four probes, for the reason that hasClassic gives.
#define TEST_ONE(result) \
	START_CLASSIC; \
	CMPL CX, $4; JBE more; \
	TEST(BX); TEST(BX); TEST(BX); TEST(BX); JZ done; \
	SUBL $4, CX; \
	REPEAT(TEST); MOVB R12, result; RET; \
blocked: \
	START_BLOCKS; LOCATE; TEST_BLOCK; SETEQ result; VZEROUPPER; RET

#define START_WITH_SUM START; MOVQ sum_First+8(FP), BX; MOVQ sum_Second+16(FP), R11
#define START_WITH_KEY MOVQ key_base+8(FP), SI; MOVQ key_len+16(FP), CX; HASH_UNSEEDED; START

TEXT ·addSum(SB), NOSPLIT, $0-24
	START_WITH_SUM
	ADD_ONE

TEXT ·hasSum(SB), NOSPLIT, $0-25
	START_WITH_SUM
	TEST_ONE(ret+24(FP))

TEXT ·addKey(SB), NOSPLIT, $0-24
	START_WITH_KEY
	ADD_ONE
	HASH_OTHER_LENGTHS

TEXT ·hasKey(SB), NOSPLIT, $0-25
	START_WITH_KEY
	TEST_ONE(ret+24(FP))
	HASH_OTHER_LENGTHS
