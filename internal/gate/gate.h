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

/* Stands for the goroutine. Its stack guard is zero, so every stack check passes. */
extern const void *const xtc_gate_g[] __attribute__((visibility("hidden")));

#if defined(__x86_64__)

__attribute__((always_inline)) static inline void xtc_gate_enter(void (*fn)(void *), void *frame,
                                                                 int size, size_t context)
{
	(void)size;
	(void)context;
	/* 144 bytes step over the red zone and give Go room to spill its argument. Go keeps RBP. */
	__asm__ volatile("lea xtc_gate_g(%%rip), %%r14\n\t"
	                 "mov xtc_gate_slot@gottpoff(%%rip), %%rbx\n\t"
	                 "mov %%r14, %%fs:(%%rbx)\n\t"
	                 "xorps %%xmm15, %%xmm15\n\t"
	                 "sub $144, %%rsp\n\t"
	                 "call *%[fn]\n\t"
	                 "add $144, %%rsp"
	                 : "+a"(frame), [fn] "+c"(fn)
	                 :
	                 : "rbx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13",
	                   "r14", "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6",
	                   "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",
	                   "xmm15", "cc", "memory");
}

#elif defined(__aarch64__)

__attribute__((always_inline)) static inline void xtc_gate_enter(void (*fn)(void *), void *frame,
                                                                 int size, size_t context)
{
	(void)size;
	(void)context;
	register void *x0 __asm__("x0") = frame;
	register void (*x1)(void *) __asm__("x1") = fn;
	register const void *x28 __asm__("x28") = xtc_gate_g;
	/*
	 * Go saves X29 below its stack pointer, where a signal frame overwrites it, so we keep a
	 * copy of our own above the 32 bytes that Go may spill into.
	 */
	__asm__ volatile("sub sp, sp, #48\n\t"
	                 "str x29, [sp, #32]\n\t"
	                 "blr x1\n\t"
	                 "ldr x29, [sp, #32]\n\t"
	                 "add sp, sp, #48"
	                 : "+r"(x0), "+r"(x1), "+r"(x28)
	                 :
	                 : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12",
	                   "x13", "x14", "x15", "x16", "x17", "x18", "x19", "x20", "x21", "x22",
	                   "x23", "x24", "x25", "x26", "x27", "x30", "v0", "v1", "v2", "v3", "v4",
	                   "v5", "v6", "v7", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15",
	                   "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25",
	                   "v26", "v27", "v28", "v29", "v30", "v31", "cc", "memory");
}

#else
#error "direct calls need amd64 or arm64: build with make RUNTIME=go"
#endif

static inline size_t xtc_gate_no_wait(void)
{
	return 0;
}

static inline void xtc_gate_no_release(size_t context)
{
	(void)context;
}

#define crosscall2 xtc_gate_enter
#define _cgo_wait_runtime_init_done xtc_gate_no_wait
#define _cgo_release_context xtc_gate_no_release

#endif /* XTC_GATE_DIRECT */
#endif /* XTC_GATE_H */
