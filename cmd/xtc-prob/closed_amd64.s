#include "textflag.h"

#define SYS_FCNTL 72
#define F_GETFD 1

// This is the program's entry point. It fills flagsAtStart, and leaves the stack as it is for Go's own.
TEXT note_closed_streams(SB), NOSPLIT|NOFRAME, $0
	MOVL $F_GETFD, SI
	MOVL $0, DI
	MOVL $SYS_FCNTL, AX
	SYSCALL
	MOVL AX, ·flagsAtStart+0(SB)
	MOVL $1, DI
	MOVL $SYS_FCNTL, AX
	SYSCALL
	MOVL AX, ·flagsAtStart+4(SB)
	JMP  _rt0_amd64_linux(SB)
