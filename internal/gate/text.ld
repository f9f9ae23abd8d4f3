/*
 * Gathers the library's code. The two bounds tell the checker where libc begins in a static program.
 * C comes first because GNU ld for arm64 crashes on a section whose first mapping symbol is not at
 * its start, and Go emits none.
 */
SECTIONS {
	.text : {
		xtc_gate_text = .;
		EXCLUDE_FILE(*go.o) *(.text .text.*)
		*go.o(.text)
		xtc_gate_etext = .;
	}
} INSERT BEFORE .rodata;
