/*
 * The functions through which C calls Go. The file for each CPU defines their one body, CALL_GO,
 * which passes on five integer arguments and one integer result.
 *
 * Go preserves no register, and its unwind tables do not say where it keeps the frame pointer. So
 * the body saves all that C expects to survive, and describes its frame from the stack pointer.
 */
#if defined(__x86_64__)
#include "enter_amd64.inc"
#elif defined(__aarch64__)
#include "enter_arm64.inc"
#else
#error "direct calls need amd64 or arm64: build with make RUNTIME=go"
#endif

.macro FUNCTION name, target
	.balign	64
	.globl	\name
	.type	\name, %function
\name:
	.cfi_startproc
	CALL_GO	\target
	.cfi_endproc
	.size	\name, . - \name
.endm

/* Replaces cgo's stub. If a core has an entry, that takes the export's name and jumps to the other. */
.macro REGISTER_CALL export
	FUNCTION xtc_gate_\export, main.\export
	.globl	\export
	.set	\export, xtc_gate_\export
.endm

	.file	"enter.S" /* or the linker would record the name of a temporary file */
	.text

/* void xtc_gate_enter(void *frame, void (*wrapper)(void *)), for cgo's stubs. */
	.hidden	xtc_gate_enter
	FUNCTION xtc_gate_enter

/* tools/prune puts this in the place of a panic, such as that of a failed bounds check. */
	.globl	xtc_gate_trap
	.hidden	xtc_gate_trap
	.type	xtc_gate_trap, %function
xtc_gate_trap:
	.cfi_startproc
	ILLEGAL_INSTRUCTION
	.cfi_endproc
	.size	xtc_gate_trap, . - xtc_gate_trap

#include "register_calls.inc"

	.section .note.GNU-stack, "", %progbits
