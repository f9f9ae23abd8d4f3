/*
 * Gathers the library's code. The bounds tell the checker what is Go's, and what is libc's.
 * C comes first because GNU ld for arm64 crashes on a section whose first mapping symbol is not at
 * its start, and Go emits none.
 */
SECTIONS {
	.text : {
		xtc_gate_text = .;
		EXCLUDE_FILE(*go.o) *(.text .text.*)
		xtc_go_text = .;
		*go.o(.text)
		xtc_go_etext = .;
	}
} INSERT BEFORE .rodata;
