#include "textflag.h"

TEXT ·JumpToGo(SB), NOSPLIT, $0
	JMP ·spawn(SB)

// It has the form of a switch, but no table.
TEXT ·JumpTo(SB), NOSPLIT, $0-8
	MOVQ code+0(FP), AX
	JMP  (AX)(BX*8)

TEXT ·SetStack(SB), NOSPLIT, $0-8
	MOVQ stack+0(FP), SP
	RET
