/*
 * The functions through which C calls Go. The file for each CPU defines their two bodies:
 * CALL_WRAPPER, and CALL_FUNCTION for up to five integer arguments and one integer result.
 *
 * Go preserves no register, and its unwind tables do not say where it keeps the frame pointer. So
 * both save all that C expects to survive, and describe their frame from the stack pointer.
 */
#if defined(__x86_64__)
#include "enter_amd64.inc"
#elif defined(__aarch64__)
#include "enter_arm64.inc"
#else
#error "direct calls need amd64 or arm64: build with make RUNTIME=go"
#endif

.macro BEGIN name
	.balign	64
	.globl	\name
	.type	\name, %function
\name:
	.cfi_startproc
.endm

.macro END name
	.cfi_endproc
	.size	\name, . - \name
.endm

	.file	"enter.S" /* or the linker would record the name of a temporary file */
	.text

/* void xtc_gate_enter(void (*wrapper)(void *), void *frame), for cgo's stubs. */
	.hidden	xtc_gate_enter
BEGIN xtc_gate_enter
	CALL_WRAPPER
END xtc_gate_enter

/* Replaces cgo's stub. The last symbol tells the checker how many registers it passes. */
.macro ENTRY export, arguments
.if \arguments > 5
	.error	"the gate passes at most five arguments in registers"
.endif
BEGIN \export
	CALL_FUNCTION main.\export, \arguments
END \export
	.set	xtc_gate_arguments.\export, \arguments
.endm

REGISTER_CALLS

	.section .note.GNU-stack, "", %progbits
