//go:build direct

#include "textflag.h"

// The gate replaces these with its register calls.
GLOBL xtc_gate_good_entry(SB), RODATA, $1
GLOBL xtc_gate_entry_hides_fault(SB), RODATA, $1

TEXT good_entry(SB), NOSPLIT|NOFRAME, $0
	TESTQ DI, DI
	JZ decline
	POPCNTQ DI, AX
	RET

decline:
	JMP xtc_gate_good_entry(SB)

TEXT entry_sets_bx(SB), NOSPLIT|NOFRAME, $0
	MOVL DI, BX
	RET

TEXT entry_sets_r12b(SB), NOSPLIT|NOFRAME, $0
	SETEQ R12
	RET

TEXT entry_multiplies(SB), NOSPLIT|NOFRAME, $0
	MULXQ DI, R15, AX
	RET

TEXT entry_runs_cpuid(SB), NOSPLIT|NOFRAME, $0
	CPUID
	RET

TEXT entry_has_frame(SB), NOSPLIT|NOFRAME, $0
	MOVQ DI, -8(SP)
	RET

TEXT entry_jumps_to_go(SB), NOSPLIT|NOFRAME, $0
	JMP ·JumpToGo(SB)

TEXT entry_jumps_astray(SB), NOSPLIT|NOFRAME, $0
	JMP xtc_gate_good_entry(SB)

TEXT entry_jumps_blindly(SB), NOSPLIT|NOFRAME, $0
	JMP DI

TEXT entry_reads_filled(SB), NOSPLIT|NOFRAME, $0
	MOVQ main·filled(SB), AX
	RET

TEXT entry_hides_fault(SB), NOSPLIT|NOFRAME, $0
	JMP xtc_gate_entry_hides_fault(SB)

TEXT ·keepEntries(SB), NOSPLIT, $0-0
	JMP good_entry(SB)
	JMP entry_sets_bx(SB)
	JMP entry_sets_r12b(SB)
	JMP entry_multiplies(SB)
	JMP entry_runs_cpuid(SB)
	JMP entry_has_frame(SB)
	JMP entry_jumps_to_go(SB)
	JMP entry_jumps_astray(SB)
	JMP entry_jumps_blindly(SB)
	JMP entry_reads_filled(SB)
	JMP entry_hides_fault(SB)
