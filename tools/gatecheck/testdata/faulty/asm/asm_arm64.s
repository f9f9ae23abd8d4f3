#include "textflag.h"

TEXT ·JumpToGo(SB), NOSPLIT, $0
	JMP ·spawn(SB)

// It has the form of a switch, but no table.
TEXT ·JumpTo(SB), NOSPLIT, $0-8
	MOVD code+0(FP), R27
	JMP  (R27)

TEXT ·SetStack(SB), NOSPLIT, $0-8
	MOVD stack+0(FP), R0
	MOVD R0, RSP
	RET
