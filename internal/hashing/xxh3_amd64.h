// clang-format off
// XXH3-64 for keys of up to 128 bytes. Each HASH macro takes the key in SI, its length in CX and a
// hashing.Secret in R8. It leaves the hash in BX, and overwrites AX and DX.
//
// Other packages include this file, and Go's build cache may miss an edit to it there. `make`
// allows for that, but `go test` needs -a.

#define SECRET_UP_TO_16 128
#define SECRET_UP_TO_8 144
#define SECRET_UP_TO_3 152
#define SECRET_EMPTY 160
#define PRIME_1 168
#define PRIME_2 176
#define PRIME_3 184
#define PRIME_MX1 192
#define PRIME_MX2 200

#define XOR_SHIFT(n) MOVQ BX, AX; SHRQ $n, AX; XORQ AX, BX
#define AVALANCHE XOR_SHIFT(37); IMULQ PRIME_MX1(R8), BX; XOR_SHIFT(32)
#define AVALANCHE_TINY \
	XOR_SHIFT(33); IMULQ PRIME_2(R8), BX; XOR_SHIFT(29); IMULQ PRIME_3(R8), BX; XOR_SHIFT(32)

#define HASH_EMPTY MOVQ SECRET_EMPTY(R8), BX; AVALANCHE_TINY

#define HASH_UP_TO_3 \
	MOVL CX, AX; SHRL $1, AX; MOVBLZX (SI)(AX*1), BX; SHLL $8, BX; ORB (SI), BX; \
	SHLL $8, BX; ORL CX, BX; SHLL $8, BX; ORB -1(SI)(CX*1), BX; \
	XORQ SECRET_UP_TO_3(R8), BX; AVALANCHE_TINY

#define HASH_UP_TO_8 \
	MOVL (SI), BX; SHLQ $32, BX; MOVL -4(SI)(CX*1), AX; ORQ AX, BX; XORQ SECRET_UP_TO_8(R8), BX; \
	RORXQ $15, BX, AX; RORXQ $40, BX, DX; XORQ AX, BX; XORQ DX, BX; IMULQ PRIME_MX2(R8), BX; \
	MOVQ BX, AX; SHRQ $35, AX; ADDQ CX, AX; XORQ AX, BX; IMULQ PRIME_MX2(R8), BX; XOR_SHIFT(28)

#define MULTIPLY_AND_ADD MULQ DX; XORQ DX, AX; ADDQ AX, BX

#define HASH_UP_TO_16 \
	MOVQ (SI), AX; XORQ SECRET_UP_TO_16(R8), AX; \
	MOVQ -8(SI)(CX*1), DX; XORQ (SECRET_UP_TO_16+8)(R8), DX; \
	MOVQ AX, BX; BSWAPQ BX; ADDQ CX, BX; ADDQ DX, BX; MULTIPLY_AND_ADD; AVALANCHE

// ROUND mixes in the i-th 16 bytes from the front of the key, and the i-th from its back.
#define ROUND(i) \
	MOVQ (16*i)(SI), AX; XORQ (32*i)(R8), AX; \
	MOVQ (16*i+8)(SI), DX; XORQ (32*i+8)(R8), DX; MULTIPLY_AND_ADD; \
	MOVQ (-16*i-16)(SI)(CX*1), AX; XORQ (32*i+16)(R8), AX; \
	MOVQ (-16*i-8)(SI)(CX*1), DX; XORQ (32*i+24)(R8), DX; MULTIPLY_AND_ADD

#define FIRST_ROUND MOVQ CX, BX; IMULQ PRIME_1(R8), BX; ROUND(0)

#define HASH_UP_TO_32 FIRST_ROUND; AVALANCHE
#define HASH_UP_TO_64 FIRST_ROUND; ROUND(1); AVALANCHE
#define HASH_UP_TO_96 FIRST_ROUND; ROUND(1); ROUND(2); AVALANCHE
#define HASH_UP_TO_128 FIRST_ROUND; ROUND(1); ROUND(2); ROUND(3); AVALANCHE

// HASH_UNSEEDED takes any of those lengths, and sets R8 itself. It falls through for 4 to 8 bytes.
// HASH_OTHER_LENGTHS must follow it in the same function, after a RET.
#define HASH_UNSEEDED \
	LEAQ xtcprob∕internal∕hashing·Unseeded(SB), R8; \
	LEAQ -4(CX), AX; CMPQ AX, $4; JA other; \
	HASH_UP_TO_8; \
hashed:

#define HASH_OTHER_LENGTHS \
other: \
	CMPQ CX, $16; JBE upTo16; \
	FIRST_ROUND; CMPQ CX, $32; JBE mixed; \
	ROUND(1); CMPQ CX, $64; JBE mixed; \
	ROUND(2); CMPQ CX, $96; JBE mixed; \
	ROUND(3); \
mixed: \
	AVALANCHE; JMP hashed; \
upTo16: \
	CMPQ CX, $4; JB below4; \
	HASH_UP_TO_16; JMP hashed; \
below4: \
	TESTQ CX, CX; JZ empty; \
	HASH_UP_TO_3; JMP hashed; \
empty: \
	HASH_EMPTY; JMP hashed
