/* Go may spill its register arguments into its caller's frame. */
#define SPILL_AREA 40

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

.macro LEAVE_C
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
.endm

.macro RETURN_TO_C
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

.macro CALL_WRAPPER
	LEAVE_C
	mov	%rsi, %rax
	call	*%rdi
	RETURN_TO_C
.endm

.macro CALL_FUNCTION function, arguments
	LEAVE_C
	mov	%rdi, %rax
	mov	%rsi, %rbx
.if \arguments > 3
	mov	%rcx, %rdi
	mov	%r8, %rsi
.endif
	mov	%rdx, %rcx
	call	\function
	RETURN_TO_C
.endm
