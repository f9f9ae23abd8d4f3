#include "textflag.h"

// Byte 256+d is by how much Raise raises a register that is d below the one that the hash alone
// makes. From d = 9 on, that is d. The sketch's entries read this too, and up to
// d = 268 to ask only whether it rises.
#define RAMP_8(d) DATA ·rises+(256+d)(SB)/8, $(0x0706050403020100+(d)*0x0101010101010101)
#define RAMP_40(d) RAMP_8(d); RAMP_8(d+8); RAMP_8(d+16); RAMP_8(d+24); RAMP_8(d+32)
DATA ·rises+(256-10)(SB)/8, $"\x01\x00\x01\x00\x00\x02\x02\x00"
DATA ·rises+256(SB)/16, $"\x00\x04\x05\x05\x06\x06\x07\x08\x09\x09\x0a\x0b\x0c\x0d\x0e\x0f"
RAMP_40(16); RAMP_40(56); RAMP_40(96); RAMP_40(136); RAMP_40(176); RAMP_40(216)
DATA ·rises+512(SB)/8, $-1
DATA ·rises+520(SB)/8, $-1
GLOBL ·rises(SB), RODATA|NOPTR, $528

// Scalar, but with the LZCNT and the shifts that Go may not assume. R9 is the bit that ends a run of
// zeros, and R10 and R11 split a hash.
#define START \
	MOVQ registers_base+0(FP), DI; MOVQ registers_len+8(FP), R9; TZCNTQ R9, R10; SHRQ $1, R9; \
	MOVL $64, R11; SUBL R10, R11; LEAQ ·rises+(256+12)(SB), R8; \
	MOVQ hashes_base+24(FP), SI; MOVQ hashes_len+32(FP), CX

// FIND leaves the index of the hash's register in BX, its value in DX, and the address of its rise in
// AX. The hash alone makes a register of 12, plus 4 for each leading zero after the index.
#define FIND(hash) \
	SHLXQ R10, hash, AX; SHRXQ R11, hash, BX; ORQ R9, AX; LZCNTQ AX, AX; MOVBLZX (DI)(BX*1), DX; \
	LEAQ (R8)(AX*4), AX; SUBQ DX, AX
#define RAISE(hash) FIND(hash); ADDB (AX), DX; MOVB DX, (DI)(BX*1)

TEXT ·raiseAllBMI2(SB), NOSPLIT, $0-48
	START

odd:
	TESTL $3, CX
	JZ    even
	DECQ  CX
	RAISE((SI)(CX*8))
	JMP   odd
	PCALIGN $32

four:
	RAISE((SI)); RAISE(8(SI)); RAISE(16(SI)); RAISE(24(SI))
	ADDQ $32, SI

even:
	SUBQ $4, CX
	JAE  four
	RET

// Most hashes change nothing, and the CPU cannot guess which. So the first loop marks the others in
// R12, without a branch, and only those pay for a locked instruction.
TEXT ·raiseAllAtomicBMI2(SB), NOSPLIT, $0-48
	START
	XORL R12, R12
	PCALIGN $32

loop:
	FIND(-8(SI)(CX*8))
	MOVBLZX (AX), AX
	NEGL    AX
	ADCQ    R12, R12
	DECQ    CX
	JNZ     loop
	TESTQ   R12, R12
	JZ      done

raise:
	TZCNTQ   R12, CX
	FIND((SI)(CX*8))
	MOVBLZX  (AX), R13
	ADDL     DX, R13
	MOVL     DX, AX
	LOCK
	CMPXCHGB R13, (DI)(BX*1)
	JNE      raise
	BLSRQ    R12, R12
	JNZ      raise

done:
	RET
