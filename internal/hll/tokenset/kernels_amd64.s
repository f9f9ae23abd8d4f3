#include "go_asm.h"
#include "textflag.h"

// A byte for each lane: its number, and the lane that undoes the shuffle of SEARCH's packing.
#define LANE_NUMBERS $0x0706050403020100
#define UNPACK_ORDER $0x0703060205010400

#define SPLAT32(value, X, Y) MOVL value, BX; VMOVD BX, X; VPBROADCASTD X, Y
#define LANES(bytes, X, Y) MOVQ bytes, BX; VMOVQ BX, X; VPMOVZXBD X, Y

#define CAPACITY (Set_shape+Shape_Capacity)
#define SALT (Set_shape+Shape_salt)

// SLOTS leaves the set's slots from DI to R8, and the number of buckets in DX.
#define SLOTS(SET) \
	MOVQ Set_start(SET), DI; MOVL CAPACITY(SET), DX; LEAL (const_bucketBytes-1)(DX)(DX*4), DX; \
	ANDL $-const_bucketBytes, DX; LEAQ (DI)(DX*1), R8; SHRL $6, DX

// BEGIN takes the set in AX. It leaves its SLOTS, zeros in Y7, and in Y8 to Y11 what HOMES needs.
#define BEGIN \
	SLOTS(AX); VPXOR Y7, Y7, Y7; VPBROADCASTD SALT(AX), Y8; SPLAT32(DX, X11, Y11); \
	SPLAT32($const_firstMultiplier, X9, Y9); SPLAT32($const_secondMultiplier, X10, Y10)

// HOMES is Set.home for eight tokens. It overwrites Y6.
#define HOMES(TOKENS, OUT) \
	VPXOR TOKENS, Y8, OUT; VPSRLD $16, OUT, Y6; VPXOR Y6, OUT, OUT; \
	VPMULLD Y9, OUT, OUT; VPSRLD $16, OUT, Y6; VPXOR Y6, OUT, OUT; \
	VPMULLD Y10, OUT, OUT; VPSRLD $const_bucketBits, OUT, OUT; VPMULLD Y11, OUT, OUT; \
	VPSRLD $(32-const_bucketBits), OUT, OUT

// LOCATE lists on the stack the offsets of the home buckets of the DX tokens at SI, and zeroes CX.
// A pass of its own keeps the slow multiplications out of the way of the searches.
#define LOCATE \
	LANES(LANE_NUMBERS, X3, Y3); SPLAT32(DX, X4, Y4); SPLAT32($8, X5, Y5); XORL CX, CX; \
locate: \
	VPCMPGTD Y3, Y4, Y0; VPMASKMOVD (SI)(CX*4), Y0, Y0; VPADDD Y5, Y3, Y3; \
	HOMES(Y0, Y1); VPSLLD $6, Y1, Y1; VMOVDQU Y1, (SP)(CX*4); \
	ADDQ $8, CX; CMPQ CX, DX; JB locate; \
	LANES(UNPACK_ORDER, X5, Y5); XORL CX, CX

// TOKEN puts token CX in every lane of Y0, and the address of its home bucket in BX.
#define TOKEN VPBROADCASTD (SI)(CX*4), Y0; MOVL (SP)(CX*4), BX; ADDQ DI, BX

// SEARCH puts in AX the slot that holds the token, or else 16 more than the first free one. It sets
// the carry flag if there is neither.
#define SEARCH \
	VPCMPEQD (BX), Y0, Y1; VPCMPEQD 32(BX), Y0, Y2; VPACKSSDW Y2, Y1, Y1; \
	VPCMPEQD (BX), Y7, Y3; VPCMPEQD 32(BX), Y7, Y2; VPACKSSDW Y2, Y3, Y3; \
	VPACKSSWB Y3, Y1, Y1; VPERMD Y1, Y5, Y1; VPMOVMSKB Y1, AX; TZCNTL AX, AX

// SLOT_OFFSET turns what SEARCH found into an offset from DI.
#define SLOT_OFFSET SUBQ DI, BX; ANDL $15, AX; LEAL (BX)(AX*4), AX

#define NEXT_BUCKET ADDQ $const_bucketBytes, BX; CMPQ BX, R8; CMOVQEQ DI, BX

// The CPU makes a search wait until it knows where every earlier token was stored. So the search of
// token CX runs LEAD tokens ahead of the store of token R9, and is done again if its slot was taken.
#define LEAD 4

TEXT ·insert(SB), NOSPLIT, $256-40
	MOVQ s+0(FP), AX
	MOVL CAPACITY(AX), R13
	SUBL Set_size(AX), R13         // the room that is left
	BEGIN
	MOVQ tokens_base+8(FP), SI
	MOVQ tokens_len+16(FP), DX
	LOCATE
	XORL R9, R9
	PCALIGN $32

search:
	TOKEN

bucket:
	SEARCH
	JCS  full
	SLOT_OFFSET
	MOVL AX, (SP)(CX*4)
	INCQ CX
	CMPQ CX, DX
	JEQ  store
	CMPQ CX, $LEAD
	JBE  search

store:
	MOVL (SI)(R9*4), R10
	MOVL (SP)(R9*4), AX

found:
	MOVL    (DI)(AX*1), R11
	CMPL    R11, $1                // carries if the slot is free
	CMOVLCS R10, R11
	SBBL    $0, R13
	JCS     noRoom
	CMPL    R11, R10
	JNE     taken
	MOVL    R10, (DI)(AX*1)
	INCQ    R9
	CMPQ    CX, DX
	JB      search
	CMPQ    R9, DX
	JB      store

finish:
	MOVQ s+0(FP), AX
	MOVL CAPACITY(AX), BX
	SUBL R13, BX
	MOVL BX, Set_size(AX)
	MOVQ R9, done+32(FP)
	VZEROUPPER
	RET

noRoom:
	XORL R13, R13
	JMP  finish

full:
	NEXT_BUCKET
	JMP bucket

taken:
	VPBROADCASTD (SI)(R9*4), Y0
	ANDL         $-const_bucketBytes, AX
	LEAQ         (DI)(AX*1), BX

again:
	SEARCH
	JCS fullAgain
	SLOT_OFFSET
	JMP found

fullAgain:
	NEXT_BUCKET
	JMP again

// EQUAL_SLOTS sets a bit of R for each slot of the bucket that equals the lanes of X. The bucket's
// address must start with a number.
#define EQUAL_SLOTS(bucket, X, R) \
	VPCMPEQD bucket, X, X1; VPCMPEQD 16+bucket, X, X2; VPACKSSDW X2, X1, X1; \
	VPCMPEQD 32+bucket, X, X3; VPCMPEQD 48+bucket, X, X2; VPACKSSDW X2, X3, X3; \
	VPACKSSWB X3, X1, X1; VPMOVMSKB X1, R

// One token is hashed sooner by scalar code, and short vectors need no VZEROUPPER.
TEXT ·insertOne(SB), NOSPLIT, $0-17
	MOVQ         s+0(FP), SI
	MOVL         token+8(FP), AX
	VMOVD        AX, X0
	VPBROADCASTD X0, X0
	VPXOR        X7, X7, X7
	SLOTS(SI)
	XORL         SALT(SI), AX
	MOVL         AX, BX
	SHRL         $16, BX
	XORL         BX, AX
	IMULL        $const_firstMultiplier, AX
	MOVL         AX, BX
	SHRL         $16, BX
	XORL         AX, BX
	IMULL        $const_secondMultiplier, BX
	SHRL         $const_bucketBits, BX
	IMULL        DX, BX
	SHRL         $(32-const_bucketBits), BX
	SHLL         $6, BX
	ADDQ         DI, BX

bucket:
	EQUAL_SLOTS(0(BX), X0, AX)
	EQUAL_SLOTS(0(BX), X7, DX)
	SHLL   $16, DX
	ORL    DX, AX
	JZ     full
	TZCNTL AX, AX
	MOVL  Set_size(SI), DX
	BTRL  $4, AX                   // carries if the slot is free
	ADCL  $0, DX
	CMPL  DX, CAPACITY(SI)
	SETLS ok+16(FP)
	JHI   finish
	MOVL  DX, Set_size(SI)
	VMOVD X0, (BX)(AX*4)

finish:
	RET

full:
	NEXT_BUCKET
	JMP bucket

TEXT ·countMissing(SB), NOSPLIT, $256-40
	MOVQ s+0(FP), AX
	XORL R13, R13
	BEGIN
	MOVQ tokens_base+8(FP), SI
	MOVQ tokens_len+16(FP), DX
	LOCATE
	PCALIGN $32

token:
	TOKEN

bucket:
	SEARCH
	JCS  full
	SHRL $4, AX
	ADDQ AX, R13
	INCQ CX
	CMPQ CX, DX
	JB   token
	MOVQ R13, missing+32(FP)
	VZEROUPPER
	RET

full:
	NEXT_BUCKET
	JMP bucket

// mergeBuckets keeps one of our buckets in X3 to X6, and its free slots in R10. It stores to no
// bucket that it will read, and so never waits for a store.
TEXT ·mergeBuckets(SB), NOSPLIT, $0-32
	MOVQ  s+0(FP), AX
	SLOTS(AX)
	MOVL  Set_size(AX), R13
	MOVQ  theirs+8(FP), SI
	MOVQ  rest+16(FP), R9
	VPXOR X7, X7, X7
	SHLL  $6, DX
	EQUAL_SLOTS(-const_bucketBytes(SI)(DX*1), X7, R12)

bucket:
	EQUAL_SLOTS(0(DI), X7, R10)
	TESTL   R12, R12
	CMOVLEQ R12, R10               // After a full bucket of theirs, a token may be away from its home.
	EQUAL_SLOTS(0(SI), X7, R12)
	MOVL    R12, R11
	XORL    $0xffff, R11
	JZ      next
	VMOVDQU (DI), X3
	VMOVDQU 16(DI), X4
	VMOVDQU 32(DI), X5
	VMOVDQU 48(DI), X6

token:
	TZCNTL       R11, AX
	MOVL         (SI)(AX*4), BX
	VPBROADCASTD (SI)(AX*4), X0
	VPCMPEQD     X0, X3, X1
	VPCMPEQD     X0, X4, X2
	VPOR         X2, X1, X1
	VPCMPEQD     X0, X5, X2
	VPCMPEQD     X0, X6, X0
	VPOR         X2, X0, X0
	VPOR         X1, X0, X0
	VPMOVMSKB    X0, AX
	TZCNTL       R10, CX
	JCS          full
	CMPL         AX, $1
	SBBL         AX, AX            // -1 if the token is new
	ANDL         AX, BX
	MOVL         BX, (DI)(CX*4)
	SUBL         AX, R13
	ADDL         R10, AX
	ANDL         AX, R10

stored:
	BLSRL R11, R11
	JNZ   token

next:
	ADDQ $const_bucketBytes, SI
	ADDQ $const_bucketBytes, DI
	CMPQ DI, R8
	JB   bucket
	MOVQ s+0(FP), AX
	MOVL R13, Set_size(AX)
	SUBQ rest+16(FP), R9
	SHRQ $2, R9
	MOVQ R9, left+24(FP)
	RET

full:
	MOVL BX, (R9)
	ADDQ $4, R9
	JMP  stored

// DIVIDE copies the eight slots at this offset into the two buckets at DI, whose numbers are in Y12
// and Y13. It sets a bit of R for each slot that is free or was copied.
#define DIVIDE(offset, R) \
	VMOVDQU offset(SI), Y0; HOMES(Y0, Y1); VPCMPEQD Y1, Y12, Y2; VPCMPEQD Y1, Y13, Y3; \
	VPAND Y0, Y2, Y2; VMOVDQU Y2, offset(DI); \
	VPAND Y0, Y3, Y3; VMOVDQU Y3, (const_bucketBytes+offset)(DI); \
	VPOR Y2, Y3, Y2; VPCMPEQD Y0, Y2, Y2; VMOVMSKPS Y2, R

TEXT ·split(SB), NOSPLIT, $0-40
	MOVQ  s+0(FP), AX
	BEGIN
	MOVQ  old_base+8(FP), SI
	MOVQ  SI, R9
	XORL  CX, CX
	VPXOR Y12, Y12, Y12
	SPLAT32($1, X13, Y13)
	SPLAT32($2, X5, Y5)

bucket:
	DIVIDE(0, AX)
	DIVIDE(32, BX)
	SHLL $8, BX
	ORL  BX, AX
	XORL $0xffff, AX
	JZ   next

stray:
	TZCNTL AX, BX
	MOVL   (SI)(BX*4), BX
	MOVL   BX, (R9)(CX*4)
	INCQ   CX
	BLSRL  AX, AX
	JNZ    stray

next:
	VPADDD Y5, Y12, Y12
	VPADDD Y5, Y13, Y13
	ADDQ   $const_bucketBytes, SI
	ADDQ   $(2*const_bucketBytes), DI
	CMPQ   DI, R8
	JB     bucket
	MOVQ   CX, strays+32(FP)
	VZEROUPPER
	RET

// KEEP appends those of four slots that are in use to the CX tokens at DI.
#define KEEP(offset) \
	VMOVDQU offset(SI), X0; VPCMPEQD X0, X7, X1; VMOVMSKPS X1, AX; XORL $15, AX; \
	VPBROADCASTB (R8)(AX*1), X1; VPSRLVD X5, X1, X1; VPERMILPS X1, X0, X0; \
	VMOVDQU X0, (DI)(CX*4); POPCNTL AX, AX; ADDQ AX, CX

TEXT ·compact(SB), NOSPLIT, $0-48
	MOVQ  out+0(FP), DI
	MOVQ  slots_base+8(FP), SI
	MOVQ  slots_len+16(FP), DX
	MOVQ  usedLanes+32(FP), R8
	LANES($0x06040200, X5, X5)
	VPXOR X7, X7, X7
	XORL  CX, CX

bucket:
	KEEP(0)
	KEEP(16)
	KEEP(32)
	KEEP(48)
	ADDQ $const_bucketBytes, SI
	SUBQ $const_bucketSlots, DX
	JNZ  bucket
	MOVQ CX, n+40(FP)
	RET
