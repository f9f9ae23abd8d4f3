// clang-format off
// Probing for one hash, in either layout, with only the registers that C lets a function overwrite.
// R11 is the hash and DI the table, which a Filter starts with. Each operation returns, and leaves any
// answer in AX: 1 if the hash was present, else 0.
//
// A lone call is as slow as its longest chain of dependent instructions. So R11 leaps over every other
// remix, and those branch off to AX.

#define REMIX_TO_AX MOVQ ·leaps+0(SB), AX; IMULQ R11, AX; ADDQ ·leaps+8(SB), AX
#define REMIX_TWICE IMULQ ·leaps+16(SB), R11; ADDQ ·leaps+24(SB), R11

// Each of these finds the bit in AX and its word in R9. R10 gathers the answer.
#define READ_AT(H) MULXQ H, AX, AX; SHRXQ R8, AX, SI; MOVQ (DI)(SI*8), R9
#define SET_AT(H) READ_AT(H); BTSQ AX, R9; MOVQ R9, (DI)(SI*8)
#define TEST_AT(H) READ_AT(H); SHRXQ AX, R9, R9; ANDL R9, R10
#define TEST_AND_SET_AT(H) SET_AT(H); SBBL $0, R10

// EACH_PROBE makes as many as CX says, which is at least one.
#define EACH_PROBE(AT, AFTER_FOUR) \
	MOVL $6, R8; CMPQ CX, $4; JB rest; \
four: \
	AT(R11); REMIX_TO_AX; AT(AX); REMIX_TWICE; AT(R11); REMIX_TO_AX; AT(AX); AFTER_FOUR; \
	SUBQ $4, CX; JZ done; \
	REMIX_TWICE; CMPQ CX, $4; JAE four; \
rest: \
	AT(R11); DECL CX; JZ done; \
	REMIX_TO_AX; AT(AX); DECL CX; JZ done; \
	REMIX_TWICE; AT(R11); \
done:

#define START_ONE \
	MOVQ (table_geometry+geometry_bits)(DI), DX; CMPB table_blocked(DI), $0; JNE blocked; \
	MOVL (table_geometry+geometry_probes)(DI), CX; MOVQ table_words(DI), DI

// FIND_BLOCK leaves the block's address in SI, and the key's eight bits in Y0 and Y1.
#define FIND_BLOCK \
	SHRQ $3, DX; MULXQ R11, SI, SI; ANDQ $-64, SI; ADDQ table_words(DI), SI; \
	IMULQ ·leaps+0(SB), R11; ADDQ ·leaps+8(SB), R11; VMOVQ R11, X0; VPBROADCASTQ X0, Y1; \
	LEAQ ·laneConstants(SB), AX; VPBROADCASTQ 64(AX), Y2; VPBROADCASTQ 72(AX), Y3; \
	VPSRLVQ (AX), Y1, Y0; VPSRLVQ 32(AX), Y1, Y1; VPAND Y2, Y0, Y0; VPAND Y2, Y1, Y1; \
	VPSLLVQ Y0, Y3, Y0; VPSLLVQ Y1, Y3, Y1
#define SET_LANES VPOR (SI), Y0, Y0; VPOR 32(SI), Y1, Y1; VMOVDQU Y0, (SI); VMOVDQU Y1, 32(SI)
#define TEST_LANES \
	VMOVDQU (SI), Y2; VMOVDQU 32(SI), Y3; \
	VPANDN Y0, Y2, Y2; VPANDN Y1, Y3, Y3; VPOR Y2, Y3, Y2; VPTEST Y2, Y2

#define GO_ON
#define ADD_ONE \
	START_ONE; EACH_PROBE(SET_AT, GO_ON); RET; \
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
