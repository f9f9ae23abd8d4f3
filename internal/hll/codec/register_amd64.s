#include "go_asm.h"
#include "textflag.h"

// DECODE takes one step. R12 holds the bits, and the low byte of CX counts those not yet read.
// Subtracting the whole step from CX also gathers its escape flag.
#define DECODE(lane, SLOT) \
	MOVL RegisterReader_steps(SI)(SLOT*4), AX; \
	SUBL AX, CX; SHRXQ CX, R12, SLOT; BZHIL AX, SLOT, SLOT; \
	MOVB AH, lane(DI); SHRL $16, AX; ADDL AX, SLOT

#define SAVE_SLOT(lane, SLOT) ANDL $(const_slots-1), SLOT; MOVL SLOT, (RegisterReader_slot+4*lane)(SI)

TEXT ·decodeRunBMI2(SB), NOSPLIT, $0-40
	MOVQ r+0(FP), SI
	MOVQ out_base+8(FP), DI
	MOVQ out_len+16(FP), R13
	ADDQ DI, R13
	MOVL (RegisterReader_slot+0)(SI), R8
	MOVL (RegisterReader_slot+4)(SI), R9
	MOVL (RegisterReader_slot+8)(SI), R10
	MOVL (RegisterReader_slot+12)(SI), R11
	MOVQ RegisterReader_data(SI), DX
	MOVQ RegisterReader_at(SI), CX
	MOVQ CX, BX
	SHRQ $3, BX
	SUBQ $(const_runMargin/8), BX    // the byte where the next word starts
	PCALIGN $32

group:
	MOVQ (DX)(BX*1), R12
	ANDL $7, CX
	ORL  $const_runMargin, CX
	DECODE(0, R8)
	DECODE(1, R9)
	DECODE(2, R10)
	DECODE(3, R11)
	ADDQ    $const_lanes, DI
	MOVBLZX CX, AX
	SHRL    $3, AX
	SUBQ    $(const_runMargin/8), BX
	ADDQ    AX, BX
	JS      done
	CMPL    CX, $(-const_escapeFlag)
	JLE     done
	CMPQ    DI, R13
	JB      group

done:
	ANDL $7, CX
	LEAQ const_runMargin(CX)(BX*8), CX
	MOVQ CX, RegisterReader_at(SI)
	SAVE_SLOT(0, R8)
	SAVE_SLOT(1, R9)
	SAVE_SLOT(2, R10)
	SAVE_SLOT(3, R11)
	SUBQ out_base+8(FP), DI
	MOVQ DI, done+32(FP)
	RET

// ENCODE takes one step, and appends the bits that it sheds to the CX bits of R12. It leaves for
// `escape` before it changes anything.
#define ENCODE(lane, STATE, escape) \
	MOVBLZX (lane-const_lanes)(DI), AX; \
	MOVWLZX (registerWriter_rules+rule_widthBias)(SI)(AX*4), BX; \
	MOVWQSX (registerWriter_rules+rule_first)(SI)(AX*4), AX; \
	CMPL BX, $const_escapeBias; JEQ escape; \
	ADDL STATE, BX; SHRL $const_stateBits, BX; \
	BZHIL BX, STATE, DX; SHRXL BX, STATE, STATE; ADDQ STATE, AX; \
	MOVWLZX registerWriter_states(SI)(AX*2), STATE; \
	SHLXQ CX, DX, DX; ORQ DX, R12; ADDL BX, CX

#define SAVE_STATE(lane, STATE) MOVL STATE, (registerWriter_state+4*lane)(SI)

// The writer's fields change only when a group is complete, so one with an escape leaves no trace.
TEXT ·encodeRunBMI2(SB), NOSPLIT, $0-40
	MOVQ w+0(FP), SI
	MOVQ registers_base+8(FP), R13
	MOVQ registers_len+16(FP), DI
	ADDQ R13, DI
	MOVL (registerWriter_state+0)(SI), R8
	MOVL (registerWriter_state+4)(SI), R9
	MOVL (registerWriter_state+8)(SI), R10
	MOVL (registerWriter_state+12)(SI), R11
	MOVQ registerWriter_pending(SI), R12
	MOVQ registerWriter_width(SI), CX
	MOVQ registerWriter_filled(SI), R15
	PCALIGN $32

group:
	ENCODE(3, R11, done)
	ENCODE(2, R10, done)
	ENCODE(1, R9, done)
	ENCODE(0, R8, done)
	MOVQ  R12, registerWriter_buffer(SI)(R15*1)
	MOVL  CX, AX
	ANDL  $7, CX
	SUBL  CX, AX
	SHRXQ AX, R12, R12
	SHRL  $3, AX
	ADDQ  AX, R15
	SAVE_STATE(0, R8)
	SAVE_STATE(1, R9)
	SAVE_STATE(2, R10)
	SAVE_STATE(3, R11)
	MOVQ  R12, registerWriter_pending(SI)
	MOVQ  CX, registerWriter_width(SI)
	SUBQ  $const_lanes, DI
	CMPQ  DI, R13
	JA    group

done:
	MOVQ R15, registerWriter_filled(SI)
	SUBQ R13, DI
	MOVQ DI, left+32(FP)
	RET
