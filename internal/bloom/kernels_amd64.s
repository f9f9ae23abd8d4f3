#include "go_asm.h"
#include "textflag.h"

// Throughout, BX is a hash, DI the filter's words, DX its size in bits, and R10 and R11 are the
// constants of the remix. MULX never gets a memory operand: that made it four times slower on Zen 4.

#define START \
	MOVQ filter+0(FP), R8; \
	MOVQ table_Words(R8), DI; \
	MOVQ table_Bits(R8), DX; \
	MOVQ $const_remixMultiplier, R10; \
	MOVQ $const_golden, R11

#define REMIX IMULQ R10, BX; ADDQ R11, BX

// HASH_SHORT is hashing.Short.
#define HASH_SHORT \
	MOVQ key_base+8(FP), SI; MOVQ key_len+16(FP), CX; \
	MOVL (SI), BX; SHLQ $32, BX; MOVL -4(SI)(CX*1), AX; ORQ AX, BX; \
	MOVQ $const_shortSecret, AX; XORQ AX, BX; \
	RORXQ $15, BX, AX; RORXQ $40, BX, SI; XORQ AX, BX; XORQ SI, BX; \
	MOVQ $0x9fb21c651e98df25, SI; IMULQ SI, BX; \
	MOVQ BX, AX; SHRQ $35, AX; ADDQ CX, AX; XORQ AX, BX; IMULQ SI, BX; \
	MOVQ BX, AX; SHRQ $28, AX; XORQ AX, BX

// The classic layout. It is scalar, but BMI2's multiply and shifts, which Go may not assume, halve
// the work. R9 is 6. R12 starts as 1, and stays so until a probe misses.

#define PROBE MULXQ BX, AX, AX; SHRXQ R9, AX, SI; REMIX
#define SET PROBE; SHLXQ AX, R12, AX; ORQ AX, (DI)(SI*8)
#define TEST PROBE; SHRXQ AX, (DI)(SI*8), AX; ANDL AX, R12

// REPEAT does STEP as many times as CX says, which is at least once.
#define REPEAT(STEP) \
more: \
	STEP; DECL CX; JZ done; \
	STEP; DECL CX; JZ done; \
	STEP; DECL CX; JZ done; \
	STEP; DECL CX; JZ done; \
	STEP; DECL CX; JZ done; \
	STEP; DECL CX; JZ done; \
	STEP; DECL CX; JNZ more; \
done:

// PREFETCH loads the line of the next probe if the key has not missed, and else the first line.
#define PREFETCH \
	CMPB prefetch+36(FP), $0; JEQ near; \
	MULXQ BX, AX, AX; SHRXQ R9, AX, AX; IMULQ R12, AX; PREFETCHT0 (DI)(AX*8); \
near:

TEXT ·setRound(SB), NOSPLIT, $0-37
	START
	MOVQ hashes_base+8(FP), R13
	MOVQ hashes_len+16(FP), R15
	MOVL $6, R9
	MOVL $1, R12
	PCALIGN $32

key:
	MOVQ (R13), BX
	MOVL probes+32(FP), CX
	REPEAT(SET)
	MOVQ BX, (R13)
	PREFETCH
	ADDQ $8, R13
	DECQ R15
	JNZ  key
	RET

TEXT ·testRound(SB), NOSPLIT, $0-56
	START
	MOVQ hashes_base+8(FP), R13
	MOVQ owners+40(FP), R14
	MOVL $6, R9
	XORL R8, R8                    // keys seen
	XORL R15, R15                  // keys kept
	PCALIGN $32

key:
	MOVQ    (R13)(R8*8), BX
	MOVL    probes+32(FP), CX
	MOVL    $1, R12
	REPEAT(TEST)
	PREFETCH
	MOVBLZX (R14)(R8*1), AX
	MOVB    AX, (R14)(R15*1)
	MOVQ    BX, (R13)(R15*8)
	ADDQ    R12, R15
	INCQ    R8
	CMPQ    R8, hashes_len+16(FP)
	JB      key
	MOVQ    R15, kept+48(FP)
	RET

// The blocked layout.

// Where each lane's six bits lie in the remixed hash, then the words 63 and 1.
DATA lanes<>+0(SB)/8, $58
DATA lanes<>+8(SB)/8, $52
DATA lanes<>+16(SB)/8, $46
DATA lanes<>+24(SB)/8, $40
DATA lanes<>+32(SB)/8, $34
DATA lanes<>+40(SB)/8, $28
DATA lanes<>+48(SB)/8, $22
DATA lanes<>+56(SB)/8, $16
DATA lanes<>+64(SB)/8, $63
DATA lanes<>+72(SB)/8, $1
GLOBL lanes<>(SB), RODATA|NOPTR, $80

// START_BLOCKS turns DX into the size in words.
#define START_BLOCKS \
	SHRQ $6, DX; LEAQ lanes<>(SB), AX; \
	VMOVDQU (AX), Y14; VMOVDQU 32(AX), Y13; VPBROADCASTQ 64(AX), Y12; VPBROADCASTQ 72(AX), Y11

// LOCATE leaves the index of the block's first word in SI, and the key's eight bits in Y0 and Y1.
#define LOCATE \
	MULXQ BX, SI, SI; ANDQ $-8, SI; \
	REMIX; VMOVQ BX, X0; VPBROADCASTQ X0, Y1; \
	VPSRLVQ Y14, Y1, Y0; VPSRLVQ Y13, Y1, Y1; \
	VPAND Y12, Y0, Y0; VPAND Y12, Y1, Y1; \
	VPSLLVQ Y0, Y11, Y0; VPSLLVQ Y1, Y11, Y1

#define SET_BLOCK \
	LOCATE; \
	VPOR (DI)(SI*8), Y0, Y0; VPOR 32(DI)(SI*8), Y1, Y1; \
	VMOVDQU Y0, (DI)(SI*8); VMOVDQU Y1, 32(DI)(SI*8)

// TEST_BLOCK sets the zero flag on a hit.
#define TEST_BLOCK \
	LOCATE; \
	VMOVDQU (DI)(SI*8), Y2; VMOVDQU 32(DI)(SI*8), Y3; \
	VPANDN Y0, Y2, Y0; VPANDN Y1, Y3, Y1; VPOR Y0, Y1, Y0; VPTEST Y0, Y0

#define FIRST_BLOCK \
	START; START_BLOCKS; \
	MOVQ hashes_base+8(FP), R13; MOVQ hashes_len+16(FP), R8; MOVQ ahead+32(FP), R9; \
	XORL CX, CX

#define NEXT_BLOCK MOVQ (R9)(CX*8), AX; MULXQ AX, AX, AX; PREFETCHT0 (DI)(AX*8); MOVQ (R13)(CX*8), BX

TEXT ·setBlocks(SB), NOSPLIT, $0-40
	FIRST_BLOCK
	PCALIGN $32

key:
	NEXT_BLOCK
	SET_BLOCK
	INCQ CX
	CMPQ CX, R8
	JB   key
	VZEROUPPER
	RET

TEXT ·testBlocks(SB), NOSPLIT, $0-56
	FIRST_BLOCK
	MOVQ results+40(FP), R12
	XORL R14, R14
	XORL R15, R15
	PCALIGN $32

key:
	NEXT_BLOCK
	TEST_BLOCK
	SETEQ R14
	MOVB  R14, (R12)(CX*1)
	ADDQ  R14, R15
	INCQ  CX
	CMPQ  CX, R8
	JB    key
	MOVQ  R15, hits+48(FP)
	VZEROUPPER
	RET

// One key, in either layout.

#define START_ONE \
	START; \
	CMPB table_Blocked(R8), $0; JNE blocked; \
	MOVL table_Probes(R8), CX; MOVL $6, R9; MOVL $1, R12

#define SET_ONE \
	START_ONE; REPEAT(SET); RET; \
blocked: \
	START_BLOCKS; SET_BLOCK; VZEROUPPER; RET

// TEST_ONE branches after four probes, for the reason that hasClassic gives.
#define TEST_ONE(result) \
	START_ONE; \
	CMPL CX, $4; JBE more; \
	TEST; TEST; TEST; TEST; JZ done; \
	SUBL $4, CX; \
	REPEAT(TEST); MOVB R12, result; RET; \
blocked: \
	START_BLOCKS; TEST_BLOCK; SETEQ result; VZEROUPPER; RET

TEXT ·setHash(SB), NOSPLIT, $0-16
	MOVQ hash+8(FP), BX
	SET_ONE

TEXT ·testHash(SB), NOSPLIT, $0-17
	MOVQ hash+8(FP), BX
	TEST_ONE(ret+16(FP))

TEXT ·setShort(SB), NOSPLIT, $0-24
	HASH_SHORT
	SET_ONE

TEXT ·testShort(SB), NOSPLIT, $0-25
	HASH_SHORT
	TEST_ONE(ret+24(FP))
