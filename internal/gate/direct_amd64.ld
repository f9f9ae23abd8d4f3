/* Puts the empty xtc_gate_slot of direct.c just before Go's thread-local slot, to name it. */
SECTIONS {
	.tbss : { *(.tbss.xtc_gate_slot) *go.o(.tbss) *(.tbss .tbss.* .tcommon) }
} INSERT AFTER .tdata;
