#include "textflag.h"

// Scalar, but with the LZCNT and MULX that Go may not assume.

// R9 is the bit that ends a run of zeros.
#define START \
	MOVQ registers_base+0(FP), DI; MOVQ registers_len+8(FP), DX; LEAQ ·carried+256(SB), R8; RORXQ $1, DX, R9

// RAISED takes a hash in BX. It leaves the register's index there, and its value in R10 and,
// raised, in AX.
#define RAISED \
	MULXQ BX, AX, BX; ORQ R9, AX; LZCNTQ AX, AX; LEAQ 12(AX*4), AX; \
	MOVBLZX (DI)(BX*1), R10; MOVL R10, R11; SUBQ AX, R11; CMOVLCC R10, AX; \
	ORB (R8)(R11*1), AX

TEXT ·raiseAllBMI2(SB), NOSPLIT, $0-48
	START
	MOVQ hashes_base+24(FP), SI
	MOVQ hashes_len+32(FP), CX
	LEAQ (SI)(CX*8), SI
	NEGQ CX
	PCALIGN $32

loop:
	MOVQ (SI)(CX*8), BX
	RAISED
	MOVB AX, (DI)(BX*1)
	INCQ CX
	JNZ  loop
	RET

// Most hashes change nothing, and the CPU cannot guess which. So the first loop marks the others in
// R12, without a branch, and only those pay for a locked instruction.
TEXT ·raiseAllAtomicBMI2(SB), NOSPLIT, $0-48
	START
	MOVQ hashes_base+24(FP), SI
	MOVQ hashes_len+32(FP), CX
	XORL R12, R12
	PCALIGN $32

loop:
	MOVQ -8(SI)(CX*8), BX
	RAISED
	CMPL R10, AX
	ADCQ R12, R12
	DECQ CX
	JNZ  loop
	TESTQ R12, R12
	JZ    done

raise:
	TZCNTQ   R12, CX
	MOVQ     (SI)(CX*8), BX
	RAISED
	MOVL     AX, R11
	MOVL     R10, AX
	LOCK
	CMPXCHGB R11, (DI)(BX*1)
	JNE      raise
	BLSRQ    R12, R12
	JNZ      raise

done:
	RET
