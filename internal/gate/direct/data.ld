/* Gathers Go's variables, with bounds for the checker, and keeps two things that no code may name. */
SECTIONS {
	.data.go 0 : { xtc_go_data = .; *go.o(.data .noptrdata) xtc_go_edata = .; }
	.bss.go 0 : { xtc_go_bss = .; *go.o(.bss .noptrbss) xtc_go_ebss = .; }
	/* The slot of the goroutine. */
	.tdata 0 : { KEEP(*(.tdata)) }
	/* The list of modules, for `go version -m` and vulnerability scanners. */
	.go.buildinfo 0 : { KEEP(*go.o(.go.buildinfo)) }
} INSERT AFTER .data;
