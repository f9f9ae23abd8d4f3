/* Drops the constructor that would start the Go runtime. */
SECTIONS {
	/DISCARD/ : { *go.o(.init_array) }
} INSERT AFTER .data;
