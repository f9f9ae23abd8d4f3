#include "go_asm.h"
#include "single_amd64.h"
#include "textflag.h"

#define STORE_ANSWER MOVB AX, ret+16(FP)

TEXT ·addHash(SB), NOSPLIT, $0-16
	MOVQ t+0(FP), DI
	MOVQ hash+8(FP), R11
	ADD_ONE

TEXT ·hasHash(SB), NOSPLIT, $0-17
	MOVQ t+0(FP), DI
	MOVQ hash+8(FP), R11
	TEST_ONE(STORE_ANSWER)
