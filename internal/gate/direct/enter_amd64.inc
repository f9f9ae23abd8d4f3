/* Go may spill its register arguments into its caller's frame. */
#define SPILL_AREA 40

#define ILLEGAL_INSTRUCTION ud2

.macro SAVE register
	push	%\register
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %\register, 0
.endm

.macro RESTORE register
	pop	%\register
	.cfi_adjust_cfa_offset -8
	.cfi_restore %\register
.endm

/* With no function, it calls its second argument. */
.macro CALL_GO function
	SAVE	rbp
	mov	%rsp, %rbp
	SAVE	rbx
	SAVE	r12
	SAVE	r13
	SAVE	r14
	SAVE	r15
	sub	$(SPILL_AREA), %rsp
	.cfi_adjust_cfa_offset SPILL_AREA
	lea	xtc_gate_g(%rip), %r14
	xorps	%xmm15, %xmm15
	mov	%rdi, %rax
	mov	%rsi, %rbx
.ifb \function
	call	*%rsi
.else
	mov	%rcx, %rdi
	mov	%rdx, %rcx
	mov	%r8, %rsi
	call	\function
.endif
	add	$(SPILL_AREA), %rsp
	.cfi_adjust_cfa_offset -SPILL_AREA
	RESTORE	r15
	RESTORE	r14
	RESTORE	r13
	RESTORE	r12
	RESTORE	rbx
	RESTORE	rbp
	ret
.endm
