#include "go_asm.h"
#include "textflag.h"

// BEGIN takes the set in AX, and CX tokens at SI. It leaves SI at their end, and CX negated.
#define BEGIN \
	MOVQ Set_slots(AX), DI; MOVQ (Set_slots+8)(AX), DX; LEAQ (DI)(DX*4), R8; SHRQ $4, DX; \
	MOVQ Set_salt(AX), R9; MOVQ $const_firstMultiplier, R10; MOVQ $const_secondMultiplier, R11; \
	LEAQ (SI)(CX*4), SI; NEGQ CX; VPXOR Y7, Y7, Y7

// HOME puts the next token in every lane of Y0, and the address of its bucket in BX.
#define HOME \
	MOVL (SI)(CX*4), AX; VPBROADCASTD (SI)(CX*4), Y0; \
	XORQ R9, AX; IMULQ R10, AX; RORXQ $32, AX, BX; XORQ BX, AX; IMULQ R11, AX; \
	MULXQ AX, AX, BX; SHLQ $6, BX; ADDQ DI, BX

// HALF sets a bit of R for each of eight slots that is free or holds the token.
#define HALF(offset, R) \
	VMOVDQU offset(BX), Y1; VPCMPEQD Y0, Y1, Y2; VPCMPEQD Y7, Y1, Y1; VPOR Y1, Y2, Y1; VMOVMSKPS Y1, R

// SEARCH puts the first such slot of the bucket in AX, or sets the carry flag if there is none.
#define SEARCH HALF(0, AX); HALF(32, R12); SHLL $8, R12; ORL R12, AX; TZCNTL AX, AX

#define NEXT_BUCKET ADDQ $const_bucketBytes, BX; CMPQ BX, R8; CMOVQEQ DI, BX

TEXT ·insert(SB), NOSPLIT, $0-40
	MOVQ s+0(FP), AX
	MOVQ tokens_base+8(FP), SI
	MOVQ tokens_len+16(FP), CX
	MOVL Set_capacity(AX), R13
	SUBL Set_size(AX), R13         // the room that is left
	BEGIN
	PCALIGN $32

token:
	HOME

bucket:
	SEARCH
	JCS   full
	CMPL  (BX)(AX*4), $1           // carries if the slot is free
	SBBL  $0, R13
	JCS   noRoom
	VMOVD X0, (BX)(AX*4)
	INCQ  CX
	JNZ   token

finish:
	MOVQ s+0(FP), AX
	MOVL Set_capacity(AX), BX
	SUBL R13, BX
	MOVL BX, Set_size(AX)
	ADDQ tokens_len+16(FP), CX
	MOVQ CX, done+32(FP)
	VZEROUPPER
	RET

noRoom:
	XORL R13, R13
	JMP  finish

full:
	NEXT_BUCKET
	JMP bucket

TEXT ·countMissing(SB), NOSPLIT, $0-40
	MOVQ s+0(FP), AX
	MOVQ tokens_base+8(FP), SI
	MOVQ tokens_len+16(FP), CX
	XORL R13, R13
	BEGIN
	PCALIGN $32

token:
	HOME

bucket:
	SEARCH
	JCS  full
	CMPL (BX)(AX*4), $1
	ADCQ $0, R13
	INCQ CX
	JNZ  token
	MOVQ R13, missing+32(FP)
	VZEROUPPER
	RET

full:
	NEXT_BUCKET
	JMP bucket
