// clang-format off
// How an entry hashes its key: see "Entries" in docs/direct-calls.md. Include xxh3_amd64.h first.
//
// An entry has a handle in DI, and gives the offsets of its Hasher and its SecretUpTo8. These macros
// leave the hash in R11, and overwrite only registers that C does not expect to survive.

#define HASHER_SEED 8
#define LONGEST_KEY 3072

// START_ENTRY jumps to `decline` unless there is a handle, and its boolean at that offset is true.
#define START_ENTRY(served) PCALIGN $64; TESTQ DI, DI; JZ decline; CMPB (served)(DI), $0; JEQ decline

#define ROUNDS(KEYED) \
	FIRST_ROUND(KEYED); CMPL CX, $32; JBE summed; \
	ROUND(KEYED, 1); CMPL CX, $64; JBE summed; \
	ROUND(KEYED, 2); CMPL CX, $96; JBE summed; \
	ROUND(KEYED, 3)

// SUM_UP_TO_240 takes KEYED for the first 128 bytes. It walks through the rest and Unseeded together,
// with the seed in R9. R10 is where the last 16 bytes start.
#define MIX_16(KEYED, at) KEYED((at)(SI), at, ADDQ, AX); KEYED((at+8)(SI), at+8, SUBQ, DX); MULTIPLY_AND_ADD
#define MIX_64(KEYED, at) MIX_16(KEYED, at); MIX_16(KEYED, at+16); MIX_16(KEYED, at+32); MIX_16(KEYED, at+48)
#define SUM_UP_TO_240(KEYED) \
	MOVQ CX, R11; IMULQ PRIME_1, R11; MIX_64(KEYED, 0); MIX_64(KEYED, 64); AVALANCHE(R11); \
	LEAQ -16(SI)(CX*1), R10; SUBQ $-128, SI; LEAQ xtcprob∕internal∕hashing·Unseeded+3(SB), R8; CMPQ SI, R10; JA last16; \
next16: \
	MIX_16(WITH_SEED, 0); ADDQ $16, SI; ADDQ $16, R8; CMPQ SI, R10; JBE next16; \
last16: \
	MOVQ R10, SI; LEAQ xtcprob∕internal∕hashing·Unseeded+119(SB), R8; MIX_16(WITH_SEED, 0)

// SUM_LONG takes a longer key, with no seed, in stripes of 64 bytes. Y0 and Y1 hold the eight sums,
// R10 is where the last stripe starts, and AX walks through the secret for each block of 16 stripes.
#define HALF_STRIPE(key, secret, SUMS) \
	VMOVDQU key, Y2; VPXOR secret, Y2, Y3; VPSRLQ $32, Y3, Y4; VPMULUDQ Y3, Y4, Y3; \
	VPSHUFD $0x4e, Y2, Y2; VPADDQ Y2, Y3, Y3; VPADDQ Y3, SUMS, SUMS
#define SCRAMBLE(secret, SUMS) \
	VPSRLQ $47, SUMS, Y2; VPXOR secret, SUMS, SUMS; VPXOR Y2, SUMS, SUMS; VPSRLQ $32, SUMS, Y2; \
	VPMULUDQ Y5, Y2, Y2; VPMULUDQ Y5, SUMS, SUMS; VPSLLQ $32, Y2, Y2; VPADDQ Y2, SUMS, SUMS
#define FOLD_PAIR(X) VMOVQ X, AX; VPEXTRQ $1, X, DX; MULTIPLY_AND_ADD
#define FOLD_SUMS(secret, X, Y) VPXOR secret, Y, Y; FOLD_PAIR(X); VEXTRACTI128 $1, Y, X; FOLD_PAIR(X)
#define MERGE_SUMS MOVQ CX, R11; IMULQ PRIME_1, R11; FOLD_SUMS(11(R8), X0, Y0); FOLD_SUMS(43(R8), X1, Y1)
#define EACH_STRIPE(STRIPE, END_BLOCK, block, stripe, last) \
	LEAQ -64(SI)(CX*1), R10; \
block: \
	MOVQ R8, AX; LEAQ 128(R8), DX; \
	PCALIGN $32; \
stripe: \
	CMPQ SI, R10; JAE last; \
	STRIPE(SI, 0, AX); ADDQ $64, SI; ADDQ $8, AX; CMPQ AX, DX; JB stripe; \
	END_BLOCK; JMP block; \
last: \
	STRIPE(R10, 121, R8)
#define BOTH_HALVES(KEY, at, SECRET) HALF_STRIPE((KEY), at(SECRET), Y0); HALF_STRIPE(32(KEY), (at+32)(SECRET), Y1)
#define SCRAMBLE_BOTH VPBROADCASTQ PRIME32_1, Y5; SCRAMBLE((AX), Y0); SCRAMBLE(32(AX), Y1)
#define SUM_LONG \
	VMOVDQU MULTIPLIER(0), Y0; VMOVDQU MULTIPLIER(4), Y1; \
	EACH_STRIPE(BOTH_HALVES, SCRAMBLE_BOTH, block, stripe, lastStripe); MERGE_SUMS

// HASH_KEY takes the key as C passes it, in SI and DX, and falls through for 4 to 8 bytes.
// HASH_OTHER_LENGTHS must follow it in the same function, after a RET. They jump to `decline`, with the
// arguments unchanged, for a null key, for more than 240 bytes with a seed, and for more than LONGEST_KEY,
// where the unrolled loop of package xxh3 makes up for the cost of reaching it.
//
// The prefetch is for callers that walk through a buffer of keys, and costs the others next to nothing.
//
// Skylake decodes a jump slowly if it touches a 32-byte boundary, and Go pads only compiled code. The
// PCALIGNs and the order of instructions keep the common paths clear of that.
#define HASH_KEY(secretUpTo8) \
	TESTQ SI, SI; JZ decline; \
	MOVQ DX, CX; LEAQ -4(DX), AX; CMPQ AX, $4; JA other; \
	HASH_UP_TO_8((secretUpTo8)(DI)); \
hashed:

#define LOAD_SECRET(hasher) LEAQ xtcprob∕internal∕hashing·Unseeded(SB), R8; MOVQ (hasher+HASHER_SEED)(DI), R9

// An entry that ends in a few instructions may define this as those, to save the common keys a jump.
#ifndef AFTER_HASH
#define AFTER_HASH JMP hashed
#endif

#define HASH_OTHER_LENGTHS(hasher) \
	PCALIGN $32; \
other: \
	CMPQ CX, $16; JBE upTo16; \
	CMPQ CX, $128; JA above128; \
	PREFETCHT0 2048(SI); LOAD_SECRET(hasher); TESTQ R9, R9; JNZ seeded; \
	ROUNDS(AS_IS); \
summed: \
	AVALANCHE(R11); AFTER_HASH; \
	PCALIGN $32; \
upTo16: \
	LOAD_SECRET(hasher); CMPL CX, $4; JB below4; \
	SUM_UP_TO_16(WITH_SEED); AVALANCHE(R11); AFTER_HASH; \
	PCALIGN $32; \
seeded: \
	ROUNDS(WITH_SEED); JMP summed; \
	PCALIGN $32; \
above128: \
	LOAD_SECRET(hasher); CMPQ CX, $240; JA above240; \
	SUM_UP_TO_240(WITH_SEED); JMP summed; \
above240: \
	TESTQ R9, R9; JNZ decline; CMPQ CX, $LONGEST_KEY; JA decline; \
	SUM_LONG; VZEROUPPER; JMP summed; \
below4: \
	TESTL CX, CX; JZ empty; \
	HASH_UP_TO_3(WITH_SEED); JMP hashed; \
empty: \
	HASH_EMPTY(WITH_SEED); JMP hashed

// HASH_ID is Hasher.ID for the integer in SI.
#define SPLITMIX XOR_SHIFT(30, R11); IMULQ SPLITMIX_1, R11; XOR_SHIFT(27, R11); IMULQ SPLITMIX_2, R11; XOR_SHIFT(31, R11)
#define HASH_ID(hasher) \
	MOVQ (hasher+HASHER_SEED)(DI), R11; ADDQ GOLDEN, R11; SPLITMIX; \
	IMULQ GOLDEN, SI; ADDQ SI, R11; SPLITMIX
