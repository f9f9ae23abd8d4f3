/* Go may spill its register arguments into the lowest 48 bytes. Ten pairs of registers follow. */
#define FRAME 208

#define ILLEGAL_INSTRUCTION .inst 0

.macro SAVE first, second, offset
	stp	\first, \second, [sp, #\offset]
	.cfi_rel_offset \first, \offset
	.cfi_rel_offset \second, \offset + 8
.endm

.macro RESTORE first, second, offset
	ldp	\first, \second, [sp, #\offset]
	.cfi_restore \first
	.cfi_restore \second
.endm

.macro EACH_PAIR action
	\action	x29, x30, 48
	\action	x19, x20, 64
	\action	x21, x22, 80
	\action	x23, x24, 96
	\action	x25, x26, 112
	\action	x27, x28, 128
	\action	d8, d9, 144
	\action	d10, d11, 160
	\action	d12, d13, 176
	\action	d14, d15, 192
.endm

/* C and Go pass arguments in the same registers. With no function, it calls the second one. */
.macro CALL_GO function
	sub	sp, sp, #FRAME
	.cfi_adjust_cfa_offset FRAME
	EACH_PAIR SAVE
	add	x29, sp, #48
	adrp	x28, xtc_gate_g
	add	x28, x28, :lo12:xtc_gate_g
.ifb \function
	blr	x1
.else
	bl	\function
.endif
	EACH_PAIR RESTORE
	add	sp, sp, #FRAME
	.cfi_adjust_cfa_offset -FRAME
	ret
.endm
