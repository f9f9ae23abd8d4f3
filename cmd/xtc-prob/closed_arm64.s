#include "textflag.h"

#define SYS_FCNTL 25
#define F_GETFD 1

// This is the twin of closed_amd64.s.
TEXT note_closed_streams(SB), NOSPLIT|NOFRAME, $0
	MOVD $SYS_FCNTL, R8
	MOVD $F_GETFD, R1
	MOVD $0, R0
	SVC
	MOVW R0, ·flagsAtStart+0(SB)
	MOVD $1, R0
	SVC
	MOVW R0, ·flagsAtStart+4(SB)
	JMP  _rt0_arm64_linux(SB)
