/* The data that Go code finds in place of a goroutine. */
#include "gate.h"

#ifdef XTC_GATE_DIRECT

/* Read-only, so that a write by a runtime function that slipped past the checker faults at once. */
const void *const xtc_gate_g[64] = {0};

#ifdef __x86_64__
/*
 * After each call into assembly, Go reloads the goroutine from a thread-local slot. The script
 * direct_amd64.ld overlays that slot and this variable, so the loader fills it in for every thread.
 */
__attribute__((used, section(".tdata.xtc_gate_slot"),
               tls_model("initial-exec"))) static __thread const void *xtc_gate_slot = xtc_gate_g;
#endif

#endif
