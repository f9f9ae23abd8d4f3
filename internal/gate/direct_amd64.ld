/* Lays Go's thread-local slot over the initialised one in direct.c. */
SECTIONS {
	.tdata : { KEEP(*(.tdata.xtc_gate_slot)) }
	.tbss ADDR(.tdata) : { *go.o(.tbss) }
	. = ADDR(.tdata) + SIZEOF(.tdata);
} INSERT BEFORE .preinit_array;
