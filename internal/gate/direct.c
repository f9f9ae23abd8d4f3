/* The data that Go code finds in place of a goroutine. */
#include "gate.h"

#ifdef XTC_GATE_DIRECT

/* Read-only, so that a write by a runtime function that slipped past the checker faults at once. */
__attribute__((used)) const void *const xtc_gate_g[64] = {0};

#ifdef __x86_64__
/*
 * After each call into assembly, Go reloads the goroutine from a thread-local slot, which C cannot
 * name. direct_amd64.ld gives this empty variable the same address.
 */
__asm__(".pushsection .tbss.xtc_gate_slot, \"awT\", @nobits\n"
        ".balign 8\n"
        ".globl xtc_gate_slot\n"
        ".hidden xtc_gate_slot\n"
        ".type xtc_gate_slot, @tls_object\n"
        "xtc_gate_slot:\n"
        ".popsection");
#endif

#endif
