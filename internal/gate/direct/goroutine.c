/* The data that Go code finds in place of a goroutine. */

/*
 * Its stack guard is zero, so every stack check passes. It is read-only, so that a write by a
 * runtime function that slipped past the checker faults at once.
 */
__attribute__((visibility("hidden"))) const void *const xtc_gate_g[64] = {0};

#ifdef __x86_64__
/*
 * After each call into assembly, Go reloads the goroutine from a thread-local slot. This definition
 * replaces Go's, so that the slot is filled in every thread from its start.
 */
__thread const void *xtc_gate_slot __asm__("runtime.tlsg") = xtc_gate_g;
#endif
