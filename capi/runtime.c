/* Two workarounds in the RUNTIME=go build, for programs that fork or use fibers. */
#ifndef XTC_GATE_DIRECT

#include <pthread.h>
#include <stdint.h>

#include "../include/xtc_prob.h"

/* Any call waits for the runtime to start, and attaches the calling thread to it. */
static void wait_for_runtime(void)
{
	xtc_hll_fini(NULL);
}

/* The runtime starts on a thread of its own, which a child forked too early would wait for. */
__attribute__((constructor)) static void wait_before_each_fork(void)
{
	pthread_atfork(wait_for_runtime, NULL, NULL);
}

/* Weak, because only the final link, with --wrap, defines it. */
__attribute__((weak)) void __real_x_cgo_getstackbound(uintptr_t bounds[2]);

/*
 * On a fiber, Go asks for the thread's stack bounds at every call, and on the main thread the
 * answer costs a read of /proc/self/maps. It never changes, so we ask once.
 */
void __wrap_x_cgo_getstackbound(uintptr_t bounds[2])
{
	static __thread uintptr_t known[2];

	if (known[1] == 0)
		__real_x_cgo_getstackbound(known);
	bounds[0] = known[0];
	bounds[1] = known[1];
}

#endif
