// clang-format off
#include "../hashing/xxh3_amd64.h"

// XXH3 has a path for each class of lengths, and on real text the CPU cannot guess the next key's.
// So a kernel first lists the rows, with a bit mask for each class, and then hashes class by class.
//
// The list is at the start of the kernel's frame, and takes 640 bytes. The collector does not know
// its pointers, which is safe because a goroutine is never stopped, nor its stack moved, in assembly.
#define LENGTHS 0
#define STARTS 64
#define CLASSES 576

// START_ROWS leaves the Rows, and so their Secret, in R8, and the hashes in DI.
#define START_ROWS \
	MOVQ rows+0(FP), R8; MOVQ SP, DI; CALL xtcprob∕internal∕hashing·listRows(SB); MOVQ hashes+8(FP), DI

// These start to load the keys of a later chunk, if they follow this one's in memory. The CPU's own
// prefetcher loses track of rows that are read out of order.
#define ONE_LINE PREFETCHT0 8192(SI)
#define TWO_LINES ONE_LINE; PREFETCHT0 (8192+64)(SI)

#define FIND_KEY MOVQ STARTS(SP)(R10*8), SI; MOVBLZX LENGTHS(SP)(R10*1), CX

// CLASS hashes the rows of class i, which BX holds. HASH reads the key of row R9, and THEN finishes
// without it. The key of the next row, R10, is found in between, or its loads would wait behind all
// of this one's work. After the last row, R10 is 64, and what that finds in the frame is not used.
#define CLASS(i, AHEAD, HASH, THEN, loop, done) \
	MOVQ (CLASSES+8*i)(SP), BX; TZCNTQ BX, R10; JCS done; \
	FIND_KEY; \
	PCALIGN $32; \
loop: \
	MOVQ R10, R9; BLSRQ BX, BX; TZCNTQ BX, R10; \
	AHEAD; HASH; FIND_KEY; THEN; MOVQ R11, (DI)(R9*8); \
	TESTQ BX, BX; JNZ loop; \
done:

#define NOTHING
#define UP_TO_32 FIRST_ROUND(AS_IS)
#define UP_TO_64 UP_TO_32; ROUND(AS_IS, 1)
#define UP_TO_96 UP_TO_64; ROUND(AS_IS, 2)
#define UP_TO_128 UP_TO_96; ROUND(AS_IS, 3)

// HASH_ROWS does other work for each row that it hashes: MEANWHILE, while the multiplier is busy, and
// AFTER, with the hash in R11. They may overwrite AX and DX, and own R12 to R14 and the vectors.
#define HASH_ROWS(MEANWHILE, AFTER) \
	CLASS(0, ONE_LINE, HASH_EMPTY(AS_IS), MEANWHILE; AFTER, loop0, done0); \
	CLASS(1, ONE_LINE, HASH_UP_TO_3(AS_IS), MEANWHILE; AFTER, loop1, done1); \
	CLASS(2, ONE_LINE, HASH_UP_TO_8(SECRET_UP_TO_8(R8)), MEANWHILE; AFTER, loop2, done2); \
	CLASS(3, ONE_LINE, SUM_UP_TO_16(AS_IS), MEANWHILE; AVALANCHE(R11); AFTER, loop3, done3); \
	CLASS(4, ONE_LINE, UP_TO_32, MEANWHILE; AVALANCHE(R11); AFTER, loop4, done4); \
	CLASS(5, ONE_LINE, UP_TO_64, MEANWHILE; AVALANCHE(R11); AFTER, loop5, done5); \
	CLASS(6, TWO_LINES, UP_TO_96, MEANWHILE; AVALANCHE(R11); AFTER, loop6, done6); \
	CLASS(7, TWO_LINES, UP_TO_128, MEANWHILE; AVALANCHE(R11); AFTER, loop7, done7)
