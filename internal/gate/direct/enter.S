/*
 * The functions through which C calls Go. The file for each CPU defines their two bodies:
 * CALL_WRAPPER, and CALL_FUNCTION for up to three integer arguments and one integer result.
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

	.text

/* void xtc_gate_enter(void (*wrapper)(void *), void *frame), for cgo's stubs. */
	.hidden	xtc_gate_enter
BEGIN xtc_gate_enter
	CALL_WRAPPER
END xtc_gate_enter

/* These replace cgo's stubs, and pass their arguments in registers. */
.irp export, PER_KEY_CALLS
BEGIN \export
	CALL_FUNCTION main.\export
END \export
.endr

	.section .note.GNU-stack, "", %progbits
