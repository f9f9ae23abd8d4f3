#include "go_asm.h"
#include "textflag.h"

#define BITS(field) (ListReader_bits+field)(SI)
#define SHAPE(field) (ListReader_shape+field)(SI)

// This takes all the items that it can from each word of unary numbers. It stops before an item
// whose low bits lie in the last seven bytes.
TEXT ·decodeCommonBMI2(SB), NOSPLIT, $24-40
	MOVQ r+0(FP), SI
	MOVQ out_base+8(FP), DI
	MOVQ out_len+16(FP), AX
	LEAQ (DI)(AX*4), AX
	MOVQ AX, end-8(SP)
	MOVQ (ListReader_data+8)(SI), AX
	SUBQ $8, AX
	MOVQ AX, lastWord-16(SP)
	MOVQ SHAPE(listShape_indexBits), AX
	XORL BX, BX
	BTSQ AX, BX
	MOVQ BX, indexes-24(SP)
	MOVQ ListReader_data(SI), R8
	MOVQ BITS(listBits_lowAt), R9
	MOVQ BITS(listBits_index), R10
	MOVQ SHAPE(listShape_lowBits), R11
	MOVQ SHAPE(listShape_valueBits), R14
	MOVL ListReader_previous(SI), R15
	XORL R13, R13                        // the bits taken from the word

word:
	ADDQ    BITS(listBits_unaryAt), R13
	MOVQ    R13, BITS(listBits_unaryAt)
	MOVQ    R13, AX
	SHRQ    $3, AX
	CMPQ    AX, lastWord-16(SP)
	CMOVQHI lastWord-16(SP), AX
	MOVQ    (R8)(AX*1), R12
	SHLQ    $3, AX
	MOVQ    R13, BX
	XORL    R13, R13
	SUBQ    AX, BX
	CMPQ    BX, $64
	JAE     done
	SHRXQ   BX, R12, R12
	BLSRQ   R12, CX
	JZ      done
	PCALIGN $32

item:
	TZCNTQ  R12, AX
	BLSRQ   CX, R12
	TZCNTQ  CX, CX                       // where the item's last bit is
	MOVQ    R9, BX
	SHRQ    $3, BX
	CMPQ    BX, lastWord-16(SP)
	JA      done
	MOVL    R9, DX
	ANDL    $7, DX
	SHRXQ   DX, (R8)(BX*1), DX
	BZHIL   R11, DX, DX
	MOVQ    BITS(listBits_common), BX
	ADDQ    CX, BX
	SUBQ    AX, BX
	MOVBLZX -1(BX), BX
	TESTL   BX, BX
	JZ      done
	SUBL    R13, AX
	SHLXQ   R11, AX, AX
	ADDQ    BITS(listBits_step), DX
	ADDQ    DX, AX
	ADDQ    R10, AX
	CMPQ    AX, indexes-24(SP)
	JAE     done
	SHLXL   R14, AX, DX
	ORL     DX, BX
	CMPL    BX, R15
	JBE     done
	MOVL    BX, (DI)
	MOVL    BX, R15
	MOVQ    AX, R10
	ADDQ    R11, R9
	LEAL    1(CX), R13
	ADDQ    $4, DI
	CMPQ    DI, end-8(SP)
	JAE     done
	BLSRQ   R12, CX
	JNZ     item
	JMP     word

done:
	ADDQ R13, BITS(listBits_unaryAt)
	MOVQ R9, BITS(listBits_lowAt)
	MOVQ R10, BITS(listBits_index)
	MOVL R15, ListReader_previous(SI)
	SUBQ out_base+8(FP), DI
	SHRQ $2, DI
	MOVQ DI, done+32(FP)
	RET
