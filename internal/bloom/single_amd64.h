// clang-format off
// Probing for one hash, in either layout, with only the registers that C lets a function overwrite.
// R11 is the hash and DI the table, which a Filter starts with. Each operation returns, and leaves any
// answer in AX: 1 if the hash was present, else 0.
//
// A lone call is as slow as its longest chain of dependent instructions. So four probes leap from one
// hash, and their constants are immediate, since a load may have to wait for the stores before it.

#define LEAP(multiplier, increment) MOVQ $multiplier, AX; IMULQ R11, AX; MOVQ $increment, SI; ADDQ SI, AX
#define SECOND LEAP(const_multiplier1, const_increment1)
#define THIRD LEAP(const_multiplier2, const_increment2)
#define FOURTH LEAP(const_multiplier3, const_increment3)
#define NEXT_FOUR LEAP(const_multiplier4, const_increment4); MOVQ AX, R11

// Each of these finds the bit in AX and its word's index in SI. R10 gathers the answer, or else is 1.
#define FIND_BIT(H) MULXQ H, AX, AX; SHRXQ R8, AX, SI
#define SET_AT(H) FIND_BIT(H); SHLXQ AX, R10, AX; ORQ AX, (DI)(SI*8)
#define TEST_AT(H) FIND_BIT(H); MOVQ (DI)(SI*8), R9; SHRXQ AX, R9, R9; ANDL R9, R10
#define TEST_AND_SET_AT(H) FIND_BIT(H); MOVQ (DI)(SI*8), R9; BTSQ AX, R9; MOVQ R9, (DI)(SI*8); SBBL $0, R10

// EACH_PROBE makes as many as CX says, which is at least one.
#define EACH_PROBE(AT, AFTER_FOUR) \
	MOVL $6, R8; CMPQ CX, $4; JB rest; \
four: \
	AT(R11); SECOND; AT(AX); THIRD; AT(AX); FOURTH; AT(AX); AFTER_FOUR; \
	SUBQ $4, CX; JZ done; \
	NEXT_FOUR; CMPQ CX, $4; JAE four; \
rest: \
	AT(R11); DECL CX; JZ done; \
	SECOND; AT(AX); DECL CX; JZ done; \
	THIRD; AT(AX); \
done:

#define START_ONE \
	MOVQ (table_geometry+geometry_bits)(DI), DX; CMPB table_blocked(DI), $0; JNE blocked; \
	MOVL (table_geometry+geometry_probes)(DI), CX; MOVQ table_words(DI), DI

// FIND_BLOCK leaves the words in DI, the block's offset in SI, and the key's eight bits in Y0 and Y1.
#define FIND_BLOCK \
	SHRQ $3, DX; MULXQ R11, SI, SI; ANDQ $-64, SI; MOVQ table_words(DI), DI; \
	IMULQ ·remixConstants+0(SB), R11; ADDQ ·remixConstants+8(SB), R11; VMOVQ R11, X0; VPBROADCASTQ X0, Y1; \
	LEAQ ·laneFields(SB), AX; VPBROADCASTQ 64(AX), Y2; VPBROADCASTQ 72(AX), Y3; \
	VPSHUFB (AX), Y1, Y1; VPMULLW 32(AX), Y1, Y1; VPMULHUW Y2, Y1, Y0; VPSRLQ $58, Y1, Y1; \
	VPSLLVQ Y0, Y3, Y0; VPSLLVQ Y1, Y3, Y1
#define SET_LANES \
	VPOR (DI)(SI*1), Y0, Y0; VPOR 32(DI)(SI*1), Y1, Y1; VMOVDQU Y0, (DI)(SI*1); VMOVDQU Y1, 32(DI)(SI*1)
#define TEST_LANES \
	VMOVDQU (DI)(SI*1), Y2; VMOVDQU 32(DI)(SI*1), Y3; \
	VPANDN Y0, Y2, Y2; VPANDN Y1, Y3, Y3; VPOR Y2, Y3, Y2; VPTEST Y2, Y2

#define GO_ON
#define ADD_ONE \
	START_ONE; MOVL $1, R10; EACH_PROBE(SET_AT, GO_ON); RET; \
blocked: \
	FIND_BLOCK; SET_LANES; VZEROUPPER; RET

// A lookup branches after four probes, for the reason that hasClassic gives.
#define STOP_ON_MISS JZ done
#define TEST_ONE(THEN) \
	START_ONE; MOVL $1, R10; EACH_PROBE(TEST_AT, STOP_ON_MISS); MOVL R10, AX; THEN; RET; \
blocked: \
	FIND_BLOCK; XORL AX, AX; TEST_LANES; SETEQ AX; VZEROUPPER; THEN; RET

// Here R10 counts down the probes that hit.
#define TEST_AND_ADD_ONE \
	START_ONE; MOVL CX, R10; EACH_PROBE(TEST_AND_SET_AT, GO_ON); \
	XORL AX, AX; TESTL R10, R10; SETEQ AX; RET; \
blocked: \
	FIND_BLOCK; XORL AX, AX; TEST_LANES; SETEQ AX; SET_LANES; VZEROUPPER; RET
