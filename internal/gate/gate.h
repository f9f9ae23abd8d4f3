/*
 * How C enters Go: see docs/direct-calls.md.
 *
 * cgo's stub for each export packs the arguments into a frame and calls crosscall2 between two
 * runtime hooks. In the direct build, the macros here put our own functions in their place.
 */
#ifndef XTC_GATE_H
#define XTC_GATE_H

#ifdef XTC_GATE_DIRECT

#include <stddef.h>

static inline size_t xtc_gate_no_wait(void)
{
	return 0;
}

static inline void xtc_gate_no_release(size_t context)
{
	(void)context;
}

#define crosscall2(wrapper, frame, size, context) xtc_gate_enter(frame, wrapper) /* enter.S */
#define _cgo_wait_runtime_init_done xtc_gate_no_wait
#define _cgo_release_context xtc_gate_no_release

#endif /* XTC_GATE_DIRECT */
#endif /* XTC_GATE_H */
