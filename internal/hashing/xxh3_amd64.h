// clang-format off
// XXH3-64 for keys of up to 128 bytes. Each HASH macro takes the key in SI and its length in CX. It
// leaves the hash in R11, and overwrites AX and DX.
//
// Other packages include this file, and Go's build cache may miss an edit to it there. `make`
// allows for that, but `go test` needs -a.

// The offsets of a Secret's fields.
#define SECRET_UP_TO_16 192
#define SECRET_UP_TO_8 208
#define SECRET_UP_TO_3 216
#define SECRET_EMPTY 224

#define MULTIPLIER(i) xtcprob∕internal∕hashing·multipliers+(8*i)(SB)
#define PRIME_1 MULTIPLIER(1)
#define PRIME_2 MULTIPLIER(2)
#define PRIME_3 MULTIPLIER(3)
#define PRIME32_1 MULTIPLIER(7)
#define PRIME_MX1 MULTIPLIER(8)
#define PRIME_MX2 MULTIPLIER(9)
#define SPLITMIX_1 MULTIPLIER(10)
#define SPLITMIX_2 MULTIPLIER(11)
#define GOLDEN MULTIPLIER(12)

// The macros take one of these two as KEYED, which XORs a word of the key with one of the Secret in
// R8. AS_IS needs a Secret that has its seed. WITH_SEED applies the seed in R9 to Unseeded.
#define AS_IS(word, at, APPLY, R) MOVQ word, R; XORQ (at)(R8), R
#define WITH_SEED(word, at, APPLY, R) MOVQ (at)(R8), R; APPLY R9, R; XORQ word, R

#define XOR_SHIFT(n, R) MOVQ R, AX; SHRQ $n, AX; XORQ AX, R
#define AVALANCHE(R) XOR_SHIFT(37, R); IMULQ PRIME_MX1, R; XOR_SHIFT(32, R)
#define AVALANCHE_TINY(R) XOR_SHIFT(33, R); IMULQ PRIME_2, R; XOR_SHIFT(29, R); IMULQ PRIME_3, R; XOR_SHIFT(32, R)

#define HASH_EMPTY(KEYED) KEYED(CX, SECRET_EMPTY, XORQ, R11); AVALANCHE_TINY(R11)

#define HASH_UP_TO_3(KEYED) \
	MOVL CX, AX; SHRL $1, AX; MOVBLZX (SI)(AX*1), DX; SHLL $8, DX; ORB (SI), DX; \
	SHLL $8, DX; ORL CX, DX; SHLL $8, DX; ORB -1(SI)(CX*1), DX; \
	KEYED(DX, SECRET_UP_TO_3, ADDQ, R11); AVALANCHE_TINY(R11)

#define HASH_UP_TO_8(secret) \
	MOVL (SI), R11; SHLQ $32, R11; MOVL -4(SI)(CX*1), AX; XORQ secret, AX; XORQ AX, R11; \
	RORXQ $15, R11, AX; RORXQ $40, R11, DX; XORQ AX, R11; XORQ DX, R11; IMULQ PRIME_MX2, R11; \
	MOVQ R11, AX; SHRQ $35, AX; ADDQ CX, AX; XORQ AX, R11; IMULQ PRIME_MX2, R11; XOR_SHIFT(28, R11)

#define MULTIPLY_AND_ADD MULQ DX; XORQ DX, AX; ADDQ AX, R11

// This and the rounds leave a sum, which AVALANCHE turns into the hash.
#define SUM_UP_TO_16(KEYED) \
	KEYED((SI), SECRET_UP_TO_16, ADDQ, AX); KEYED(-8(SI)(CX*1), SECRET_UP_TO_16+8, SUBQ, DX); \
	MOVQ AX, R11; BSWAPQ R11; ADDQ CX, R11; ADDQ DX, R11; MULTIPLY_AND_ADD

// ROUND mixes in the i-th 16 bytes from the front of the key, and the i-th from its back.
#define ROUND(KEYED, i) \
	KEYED((16*i)(SI), 32*i, ADDQ, AX); KEYED((16*i+8)(SI), 32*i+8, SUBQ, DX); MULTIPLY_AND_ADD; \
	KEYED((-16*i-16)(SI)(CX*1), 32*i+16, ADDQ, AX); KEYED((-16*i-8)(SI)(CX*1), 32*i+24, SUBQ, DX); \
	MULTIPLY_AND_ADD

#define FIRST_ROUND(KEYED) MOVQ CX, R11; IMULQ PRIME_1, R11; ROUND(KEYED, 0)
